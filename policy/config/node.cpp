#include "policy/config/node.hpp"

#include <algorithm>
#include <cstddef>
#include <unordered_map>
#include <utility>

namespace sandcell::policy {
namespace {

// Keeps work on a huge mapping linear.
std::unordered_map<std::string, std::size_t> positions_by_key(const Node& mapping) {
  std::unordered_map<std::string, std::size_t> positions;
  for (const Node& entry : mapping.children) positions.emplace(entry.key, positions.size());
  return positions;
}

}  // namespace

bool Node::is_true() const {
  return is(Kind::boolean) && (text.starts_with('t') || text.starts_with('T'));
}

const Node* Node::child(std::string_view name) const {
  if (!is(Kind::mapping)) return nullptr;
  const auto found = std::ranges::find(children, name, &Node::key);
  return found == children.end() ? nullptr : &*found;
}

Node* Node::child(std::string_view name) {
  return const_cast<Node*>(std::as_const(*this).child(name));
}

const Node* Node::find(std::string_view dotted_key) const {
  const std::size_t dot = dotted_key.find('.');
  const Node* next = child(dotted_key.substr(0, dot));
  return next && dot != std::string_view::npos ? next->find(dotted_key.substr(dot + 1)) : next;
}

Node& Node::set(const std::string& name, Node value) {
  value.key = name;
  if (Node* existing = child(name)) return *existing = std::move(value);
  return children.emplace_back(std::move(value));
}

Node text_node(std::string text, std::string source) {
  return {.kind = Node::Kind::text, .text = std::move(text), .source = std::move(source)};
}

Node empty_node(Node::Kind kind, std::string source) {
  return {.kind = kind, .source = std::move(source)};
}

Node nest(std::string_view dotted_key, Node value) {
  const std::size_t dot = dotted_key.find('.');
  Node mapping = empty_node(Node::Kind::mapping, value.source);
  if (dot != std::string_view::npos) value = nest(dotted_key.substr(dot + 1), std::move(value));
  mapping.set(std::string(dotted_key.substr(0, dot)), std::move(value));
  return mapping;
}

void merge(Node& lower, const Node& upper) {
  if (!lower.is(Node::Kind::mapping) || !upper.is(Node::Kind::mapping)) {
    lower = upper;
    return;
  }
  lower.source = upper.source;
  const auto positions = positions_by_key(lower);
  for (const Node& entry : upper.children) {
    if (const auto found = positions.find(entry.key); found != positions.end()) {
      merge(lower.children[found->second], entry);
    } else {
      lower.children.push_back(entry);
    }
  }
}

bool same_value(const Node& a, const Node& b) {
  if (a.kind != b.kind || a.children.size() != b.children.size()) return false;
  if (a.is(Node::Kind::null)) return true;
  if (a.is(Node::Kind::boolean)) return a.is_true() == b.is_true();
  if (a.is(Node::Kind::list)) return std::ranges::equal(a.children, b.children, same_value);
  if (!a.is(Node::Kind::mapping)) return a.text == b.text;
  const auto positions = positions_by_key(b);
  return std::ranges::all_of(a.children, [&](const Node& entry) {
    const auto found = positions.find(entry.key);
    return found != positions.end() && same_value(entry, b.children[found->second]);
  });
}

}  // namespace sandcell::policy
