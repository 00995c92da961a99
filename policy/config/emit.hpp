#pragma once

#include <string>

#include "policy/config/node.hpp"

// Text that loads again as the same tree.
namespace sandcell::policy {

std::string to_yaml(const Node& node);         // A whole document, ending in a newline.
std::string to_inline_yaml(const Node& node);  // One line, as -c takes it.
std::string to_json(const Node& node);         // A whole document, ending in a newline.

}  // namespace sandcell::policy
