#pragma once

#include <string>

#include "policy/config/layer.hpp"
#include "policy/config/type.hpp"

namespace sandcell::policy {

// A TOML file's [sandbox] table has keys and defaults of its own. This rewrites them as the usual
// ones, which the file may use too. Throws ConfigError.
Layer from_toml_form(Node tree, const std::string& name);

// The keys that only that table has.
const Type& toml_table_type();

}  // namespace sandcell::policy
