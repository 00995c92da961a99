#include "policy/config/validate.hpp"
#include "policy/config/wording.hpp"

namespace sandcell::policy {

void settle(Node& value, const Type& type, const std::string& name) {
  const Type& chosen = *type.match(value);
  if (chosen.kind == Type::Kind::any) return;
  std::erase_if(value.children, [&](const Node& child) {
    return child.is(Node::Kind::null) && !chosen.part_for(child).match(child);
  });
  for (Node& child : value.children) settle(child, chosen.part_for(child), name_of(name, child));
  for (const Key& key : chosen.keys) {
    if (key.is_required() && !value.child(key.name)) {
      throw ConfigError(value.source, name + " needs a value for " + in_quotes(key.name) + ".");
    }
  }
  if (chosen.rule) chosen.rule(value, name);
}

}  // namespace sandcell::policy
