#include <toml++/toml.h>

#include <algorithm>

#include "policy/config/parse.hpp"
#include "policy/config/values.hpp"

namespace sandcell::policy {
namespace {

using Kind = Node::Kind;

// toml++ bounds nested brackets, but overflows its stack on a key such as a.a.a.a…
void check_dotted_keys(const Document& document) {
  std::size_t line = 1;
  std::size_t parts = 1;
  for (const char byte : document.text()) {
    if (byte == '\n') ++line;
    if (byte == '\n' || byte == ',' || byte == '#') parts = 1;
    if (byte == '.') check_depth(++parts, document.source(line));
  }
}

Node convert(const toml::node& value, const Document& document, std::size_t depth) {
  Node node = text_node("", document.source(std::max<std::size_t>(value.source().begin.line, 1)));
  if (!value.is_value()) check_depth(depth, node.source);
  if (const auto* table = value.as_table()) {
    node.kind = Kind::mapping;
    for (const auto& [key, entry] : *table) {
      node.children.push_back(convert(entry, document, depth + 1));
      node.children.back().key = key.str();
    }
    check_keys(node);
  } else if (const auto* array = value.as_array()) {
    node.kind = Kind::list;
    for (const toml::node& item : *array)
      node.children.push_back(convert(item, document, depth + 1));
  } else if (const auto* text = value.as_string()) {
    node.text = text->get();
  } else if (const auto* flag = value.as_boolean()) {
    node.kind = Kind::boolean;
    node.text = flag->get() ? "true" : "false";
  } else if (const auto* integer = value.as_integer()) {
    node.kind = Kind::number;
    node.text = std::to_string(integer->get());
  } else if (const auto* real = value.as_floating_point()) {
    node.text = format_number(real->get());
    if (is_json(node.text)) node.kind = Kind::number;
  } else {
    throw ConfigError(node.source, "no setting takes a date or a time. Put it in quotes.");
  }
  return node;
}

}  // namespace

Node parse_toml(const Document& document) {
  check_dotted_keys(document);
  try {
    return convert(toml::parse(document.text()), document, 1);
  } catch (const toml::parse_error& error) {
    throw ConfigError(document.source(error.source().begin.line),
                      "invalid TOML: " + std::string(error.description()) + ".");
  }
}

}  // namespace sandcell::policy
