#pragma once

#include <string>
#include <vector>

#include "policy/config/type.hpp"

// `name` is the dotted key of the value, and empty for a whole file.
namespace sandcell::policy {

// Checks one layer, key by key, and gives each value the kind that its type asks for. Throws
// ConfigError.
void conform(Node& value, const Type& type, const std::string& name = "");

// Drops from the merged layers what null has cleared, then checks what no one layer can be blamed
// for: required keys and forbidden combinations. Throws ConfigError.
void settle(Node& value, const Type& type, const std::string& name = "");

}  // namespace sandcell::policy
