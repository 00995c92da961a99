#pragma once

#include "policy/config/type.hpp"

// The one description of the settings. Validation, `config resolve`, docs/settings.md and the JSON
// Schema all follow it; read_settings.cpp carries the values into Settings.
namespace sandcell::policy {

// A whole config file. Built on first use.
const Type& settings_type();

// Its parts that have files of their own.
Type sandbox_type();
Type network_type();

}  // namespace sandcell::policy
