#include <algorithm>
#include <stdexcept>

#include "protocol/limits.hpp"
#include "server/cli/clients/syntax.hpp"

namespace sandcell::server::clients {
namespace {

constexpr const char* blanks = " \t\r\n";
constexpr auto npos = std::string::npos;

// A member of an object, or an element of an array with its index as the key.
struct Member {
  std::string key;
  std::size_t begin = 0;
  std::size_t value = 0;
  std::size_t end = 0;
};

struct Container {
  std::size_t open = 0;
  std::size_t close = 0;
  std::vector<Member> members;

  // Of duplicates the last one counts, as it does for the clients.
  const Member* find(const std::string& key) const {
    const auto found = std::ranges::find(members.rbegin(), members.rend(), key, &Member::key);
    return found == members.rend() ? nullptr : &*found;
  }
};

// JavaScript writes half of a surrogate pair where it cut a string, and our parser refuses that.
// No value of ours has such an escape, so each is read as some other character.
std::string without_surrogates(std::string text) {
  for (std::size_t at = text.find('\\'); at != npos; at = text.find('\\', at + 2)) {
    if (text.compare(at, 3, "\\ud") == 0 || text.compare(at, 3, "\\uD") == 0) text[at + 2] = 'e';
  }
  return text;
}

std::size_t end_of_string(const std::string& text, std::size_t at) {
  for (++at; text.at(at) != '"'; ++at) {
    if (text[at] == '\\') ++at;
  }
  return at + 1;
}

std::size_t end_of_value(const std::string& text, std::size_t at) {
  if (text.at(at) == '"') return end_of_string(text, at);
  if (text[at] != '{' && text[at] != '[') return text.find_first_of(",]} \t\r\n", at);
  for (++at; text.at(at) != '}' && text[at] != ']';) {
    at = text.find_first_of("\"{[]}", at);
    if (text.at(at) != '}' && text[at] != ']') at = end_of_value(text, at);
  }
  return at + 1;
}

Container scan(const std::string& text, std::size_t open) {
  Container container{open, end_of_value(text, open) - 1};
  for (std::size_t at = text.find_first_not_of(blanks, open + 1); at < container.close;) {
    Member member{std::to_string(container.members.size()), at, at};
    if (text[open] == '{') {
      const std::size_t key_end = end_of_string(text, at);
      member.key =
          Json::parse(without_surrogates(text.substr(at, key_end - at))).get<std::string>();
      member.value = text.find_first_not_of(": \t\r\n", key_end);
    }
    member.end = end_of_value(text, member.value);
    at = text.find_first_not_of(", \t\r\n", member.end);
    container.members.push_back(std::move(member));
  }
  return container;
}

// Follows at most `count` keys of the path. Returns where it got to, and by how many keys.
std::pair<Container, std::size_t> descend(const std::string& text, const KeyPath& path,
                                          std::size_t count) {
  Container container = scan(text, text.find('{'));
  std::size_t depth = 0;
  for (; depth < count && container.find(path[depth]) != nullptr; ++depth) {
    container = scan(text, container.find(path[depth])->value);
  }
  return {std::move(container), depth};
}

std::string indentation_at(const std::string& text, std::size_t at) {
  const std::size_t line = text.rfind('\n', at) + 1;
  return text.substr(line, text.find_first_not_of(" \t", line) - line);
}

// One level of the file's indentation. Empty if the file is all on one line.
std::string indentation_step(const std::string& text) {
  const Container root = scan(text, text.find('{'));
  if (root.members.empty()) return "  ";
  return text.find('\n', root.open) > root.close ? "" : indentation_at(text, root.members[0].begin);
}

std::string render(const Json& value, const std::string& text, const std::string& indentation) {
  const std::string step = indentation_step(text);
  if (step.empty()) return value.dump();
  const std::string line_break = newline_of(text) + indentation;
  std::string result;
  for (const char c : value.dump(static_cast<int>(step.size()), step[0])) {
    result.append(c == '\n' ? line_break : std::string(1, c));
  }
  return result;
}

// Adds a last member, laid out like the one before it. `label` is its key and colon, if any.
std::string insert(std::string text, const Container& into, const std::string& label,
                   const Json& value) {
  if (!into.members.empty()) {
    const Member& last = into.members.back();
    const std::size_t gap = text.find_last_not_of(blanks, last.begin - 1) + 1;
    const std::string space = text.substr(gap, last.begin - gap);
    const std::string shown = space.find('\n') == npos
                                  ? value.dump()
                                  : render(value, text, indentation_at(text, last.begin));
    return text.insert(last.end, "," + space + label + shown);
  }
  const std::string step = indentation_step(text);
  const std::string outer = indentation_at(text, into.open);
  const std::string line_break = step.empty() ? "" : newline_of(text) + outer;
  return text.replace(into.open + 1, into.close - into.open - 1,
                      line_break + step + label + render(value, text, outer + step) + line_break);
}

bool is_blank(const std::string& text) {
  return text.find_first_not_of(blanks, start_of(text)) == npos;
}

Json parse(const std::string& text) {
  if (is_blank(text)) return Json::object();
  const auto bound_depth = [](int depth, Json::parse_event_t, const Json&) {
    if (static_cast<std::size_t>(depth) > protocol::max_nesting)
      throw std::runtime_error("it is nested too deeply");
    return true;
  };
  try {
    Json tree = Json::parse(without_surrogates(text), bound_depth);
    if (!tree.is_object()) throw std::runtime_error("it does not hold a JSON object");
    return tree;
  } catch (const Json::exception& error) {
    // Without the library's own prefix, nor its quotation of a file that may hold secrets.
    const std::string message = error.what();
    const std::size_t begin = message.find("] ") + 2;
    throw std::runtime_error(message.substr(begin, message.find("; last read") - begin));
  }
}

std::string set(std::string text, const KeyPath& path, const Json& value) {
  if (is_blank(text)) text = "{}\n";
  const auto [parent, depth] = descend(text, path, path.size() - 1);
  if (const Member* old = parent.find(path[depth])) {
    return text.replace(old->value, old->end - old->value,
                        render(value, text, indentation_at(text, old->begin)));
  }
  Json nested = value;
  for (std::size_t i = path.size() - 1; i > depth; --i) nested = Json::object({{path[i], nested}});
  return insert(std::move(text), parent, Json(path[depth]).dump() + ": ", nested);
}

std::string append(std::string text, const KeyPath& path, const Json& element) {
  const Container array = descend(text, path, path.size()).first;
  return insert(std::move(text), array, "", element);
}

std::string erase(std::string text, const KeyPath& path) {
  const Container parent = descend(text, path, path.size() - 1).first;
  const Member* member = parent.find(path.back());
  if (member == nullptr) return text;
  if (parent.members.size() == 1)
    return text.erase(parent.open + 1, parent.close - parent.open - 1);
  if (member == parent.members.data())
    return text.erase(member->begin, member[1].begin - member->begin);
  return text.erase(member[-1].end, member->end - member[-1].end);
}

}  // namespace

const Syntax json_syntax{parse, set, append, erase};

}  // namespace sandcell::server::clients
