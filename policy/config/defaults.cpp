#include "policy/config/defaults.hpp"

#include <utility>

#include "policy/config/keys.hpp"
#include "policy/config/parse.hpp"

namespace sandcell::policy {
namespace {

void prune(Node& value, const Type& type) {
  const Type& chosen = *type.match(value);
  if (chosen.kind == Type::Kind::any) return;
  for (Node& child : value.children) prune(child, chosen.part_for(child));
  std::erase_if(value.children, [&](const Node& child) {
    const Key* key = chosen.key(child.key);
    return key && key->has_default() && same_value(child, parse_built_in(key->fallback));
  });
}

void add_defaults(Node& mapping, const Type& record) {
  std::vector<Node> entries;
  for (const Key& key : record.keys) {
    if (Node* written = mapping.child(key.name)) {
      entries.push_back(std::move(*written));
    } else if (key.has_default()) {
      entries.emplace_back(parse_built_in(key.fallback)).key = key.name;
    }
  }
  mapping.children = std::move(entries);
}

void complete(Node& value, const Type& type) {
  const Type* chosen = type.match(value);
  if (!chosen || chosen->kind == Type::Kind::any) return;
  if (chosen->kind == Type::Kind::record) add_defaults(value, *chosen);
  for (Node& child : value.children) complete(child, chosen->part_for(child));
}

// Two of the network's defaults depend on their surroundings.
void show_effective_values(Node& network) {
  if (!network.is(Node::Kind::mapping)) return;
  if (network.child("allow_local_binding")->text == "auto") {
    network.set("allow_local_binding", parse_built_in("false"));
  }
  Node& proxy = *network.child("proxy");
  if (proxy.child("mode")->text == "limited") {
    std::erase_if(proxy.children, [](const Node& entry) { return entry.key == "socks5"; });
  }
}

}  // namespace

Node pruned(Node tree) {
  prune(tree, settings_type());
  return tree;
}

Node completed(Node tree) {
  complete(tree, settings_type());
  show_effective_values(*tree.child("sandbox")->child("network"));
  return tree;
}

}  // namespace sandcell::policy
