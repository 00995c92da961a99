#include "policy/config/defaults.hpp"
#include "policy/config/keys.hpp"
#include "policy/config/parse.hpp"
#include "policy/config/validate.hpp"
#include "policy/config/wording.hpp"

namespace sandcell::policy {
namespace {

std::string sentence(const Node& value, const Type& type, const std::string& name) {
  std::string subject = name;
  if (value.is_scalar()) subject = in_quotes(value.text) + " in " + name;
  if (type.kind == Type::Kind::either && !value.is_scalar()) subject = "a mapping in " + name;
  return value.source + ": " + subject +
         " is not available in this version of sandcell. Remove it to launch.";
}

void collect(const Node& value, const Type& type, const std::string& name,
             std::vector<std::string>& sentences) {
  const Type& chosen = *type.match(value);
  if (!chosen.available) {
    if (chosen.harmless && same_value(value, parse_built_in(chosen.harmless))) return;
    sentences.push_back(sentence(value, type, name));
  } else if (chosen.kind != Type::Kind::any) {
    for (const Node& child : value.children) {
      collect(child, chosen.part_for(child), name_of(name, child), sentences);
    }
  }
}

}  // namespace

std::vector<std::string> unsupported_settings(const Node& tree) {
  std::vector<std::string> sentences;
  collect(pruned(tree), settings_type(), "", sentences);
  return sentences;
}

}  // namespace sandcell::policy
