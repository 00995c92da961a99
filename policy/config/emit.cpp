#include "policy/config/emit.hpp"

#include <algorithm>
#include <cctype>

#include "policy/config/values.hpp"
#include "policy/config/wording.hpp"

namespace sandcell::policy {
namespace {

using Kind = Node::Kind;

constexpr std::size_t max_inline_bytes = 60;

// Errs towards quotes, so that a YAML 1.1 reader agrees too.
std::string yaml_text(const std::string& text) {
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 || byte == '_' || byte == '-' || byte == '.' || byte == '/';
  };
  const std::string word = lower_case(text);
  const bool starts_well = text.starts_with('/') || text.starts_with("./") ||
                           std::isalpha(static_cast<unsigned char>(text[0])) != 0;
  const bool reserved = word == "null" || word == "y" || word == "n" || parse_boolean(word);
  return starts_well && !reserved && std::ranges::all_of(text, is_plain) ? text : escaped(text);
}

// For anything but text and a collection that has children.
std::string literal(const Node& node) {
  switch (node.kind) {
    case Kind::null:
      return "null";
    case Kind::boolean:
      return node.is_true() ? "true" : "false";
    case Kind::list:
      return "[]";
    case Kind::mapping:
      return "{}";
    default:
      return node.text;
  }
}

bool suits_one_line(const Node& node) {
  return node.children.empty() ||
         (node.is(Kind::list) && std::ranges::all_of(node.children, &Node::is_scalar) &&
          to_inline_yaml(node).size() <= max_inline_bytes);
}

void write_block(const Node& node, const std::string& indent, std::string& out) {
  for (const Node& child : node.children) {
    out.append(indent).append(node.is(Kind::list) ? "-" : yaml_text(child.key) + ":");
    if (node.is(Kind::list) || suits_one_line(child)) {
      out.append(" ").append(to_inline_yaml(child)).append("\n");
    } else {
      write_block(child, indent + "  ", out.append("\n"));
    }
  }
}

void write_json(const Node& node, const std::string& indent, std::string& out) {
  if (node.children.empty()) {
    out += node.is(Kind::text) ? escaped(node.text) : literal(node);
    return;
  }
  const std::string brackets = literal(node);
  const std::string inner = indent + "  ";
  out += brackets.front();
  for (const Node& child : node.children) {
    out.append(&child == &node.children.front() ? "\n" : ",\n").append(inner);
    if (node.is(Kind::mapping)) out.append(escaped(child.key)).append(": ");
    write_json(child, inner, out);
  }
  out.append("\n").append(indent) += brackets.back();
}

}  // namespace

std::string to_inline_yaml(const Node& node) {
  if (node.children.empty()) return node.is(Kind::text) ? yaml_text(node.text) : literal(node);
  std::string inside;
  for (const Node& child : node.children) {
    if (!inside.empty()) inside += ", ";
    if (node.is(Kind::mapping)) inside.append(yaml_text(child.key)).append(": ");
    inside += to_inline_yaml(child);
  }
  return literal(node).insert(1, inside);
}

std::string to_yaml(const Node& node) {
  if (node.children.empty()) return to_inline_yaml(node) + "\n";
  std::string out;
  write_block(node, "", out);
  return out;
}

std::string to_json(const Node& node) {
  std::string out;
  write_json(node, "", out);
  return out + "\n";
}

}  // namespace sandcell::policy
