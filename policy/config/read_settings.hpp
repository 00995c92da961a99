#pragma once

#include "policy/config/node.hpp"
#include "policy/settings.hpp"

namespace sandcell::policy {

// From a tree that has been conformed and settled, so nothing here can fail.
Settings read_settings(const Node& tree);

}  // namespace sandcell::policy
