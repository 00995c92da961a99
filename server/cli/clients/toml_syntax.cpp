#include <toml++/toml.h>

#include <algorithm>
#include <ranges>
#include <span>
#include <sstream>
#include <stdexcept>

#include "server/cli/clients/syntax.hpp"
#include "server/cli/clients/toml_outline.hpp"

namespace sandcell::server::clients {
namespace {

using Kind = TomlItem::Kind;
using Keys = std::span<const std::string>;

bool starts_with(Keys path, Keys prefix) {
  return path.size() >= prefix.size() && std::ranges::equal(path.first(prefix.size()), prefix);
}

// The keys that we write need no quotes.
std::string dotted(Keys keys) {
  std::string text;
  for (const std::string& key : keys) text.append(text.empty() ? "" : ".").append(key);
  return text;
}

// JSON's strings, numbers and lists of them are also TOML's.
std::string render(const Json& value) {
  if (!value.is_array()) return value.dump();
  std::string text;
  for (const Json& element : value) text.append(text.empty() ? "" : ", ").append(render(element));
  return "[" + text + "]";
}

std::size_t line_begin(const std::string& text, std::size_t at) {
  return at == 0 ? 0 : std::max(text.rfind('\n', at - 1) + 1, start_of(text));
}

std::size_t line_end(const std::string& text, std::size_t at) {
  return std::min(text.find_first_of("\r\n", at), text.size());
}

std::string add_inside(std::string text, const TomlItem& collection, const std::string& addition) {
  const bool needs_comma =
      collection.contents != collection.value + 1 && text[collection.contents - 1] != ',';
  return text.insert(collection.contents, (needs_comma ? ", " : " ") + addition);
}

std::string add_table(std::string text, Keys table, const std::string& line) {
  const std::string newline = newline_of(text);
  if (text.size() > start_of(text)) text += text.ends_with('\n') ? newline : newline + newline;
  return text + "[" + dotted(table) + "]" + newline + line + newline;
}

// With the comment on its line, and the blank line that sets off a header.
void erase_lines(std::string& text, const TomlItem& item) {
  std::size_t begin = line_begin(text, item.begin);
  const std::size_t end = std::min(text.find('\n', item.end), text.size() - 1) + 1;
  if (item.kind == Kind::header && begin > start_of(text)) {
    const std::size_t above = line_begin(text, begin - 1);
    if (line_end(text, above) == above) begin = above;
  }
  text.erase(begin, end - begin);
}

// With the comma before it, or else the one after it.
void erase_inline(std::string& text, const TomlItem& item) {
  std::size_t begin = text.find_last_not_of(" \t", item.begin - 1);
  std::size_t end = item.end;
  if (text[begin] != ',') {
    ++begin;
    const std::size_t next = text.find_first_not_of(" \t", end);
    if (text[next] == ',') end = next + 1;
  }
  text.erase(begin, end - begin);
}

Json parse(const std::string& text) {
  try {
    std::ostringstream json;
    json << toml::json_formatter(toml::parse(text));
    return Json::parse(json.str());
  } catch (const toml::parse_error& error) {
    throw std::runtime_error("line " + std::to_string(error.source().begin.line) + ": " +
                             std::string(error.description()));
  }
}

std::string set(std::string text, const KeyPath& path, const Json& value) {
  const Keys table = Keys(path).first(path.size() - 1);
  const auto assignment = [&](std::size_t depth) {
    return dotted(Keys(path).subspan(depth)) + " = " + render(value);
  };
  const std::vector<TomlItem> items = outline_toml(text);
  // Backwards, to meet the innermost inline table and the table's last line first.
  for (const TomlItem& item : std::views::reverse(items)) {
    if (item.kind == Kind::header || !starts_with(path, item.path)) continue;
    if (item.path == path) return text.replace(item.value, item.end - item.value, render(value));
    return add_inside(std::move(text), item, assignment(item.path.size()));
  }
  for (const TomlItem& item : std::views::reverse(items)) {
    if (!starts_with(item.path, table) || item.table_depth > table.size()) continue;
    return text.insert(line_end(text, item.end), newline_of(text) + assignment(item.table_depth));
  }
  return add_table(std::move(text), table, assignment(table.size()));
}

std::string append(std::string text, const KeyPath& path, const Json& element) {
  const std::vector<TomlItem> items = outline_toml(text);
  const auto list = std::ranges::find(items, path, &TomlItem::path);
  if (list == items.end() || list->kind == Kind::header) return text;
  return add_inside(std::move(text), *list, render(element));
}

std::string erase(std::string text, const KeyPath& path) {
  const std::vector<TomlItem> items = outline_toml(text);
  const auto is_erased = [&](const TomlItem& item) {
    const bool goes_with_its_table =
        item.kind == Kind::inline_pair && item.table_depth >= path.size();
    return starts_with(item.path, path) && !goes_with_its_table;
  };
  // Backwards, so that the positions of the rest stay true.
  for (const TomlItem& item : std::views::reverse(items)) {
    if (!is_erased(item)) continue;
    if (item.kind == Kind::inline_pair) {
      erase_inline(text, item);
    } else {
      erase_lines(text, item);
    }
  }
  return text;
}

}  // namespace

const Syntax toml_syntax{parse, set, append, erase};

}  // namespace sandcell::server::clients
