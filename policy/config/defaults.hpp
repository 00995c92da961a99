#pragma once

#include "policy/config/node.hpp"

// Both take a merged tree, and return one that means the same.
namespace sandcell::policy {

Node pruned(Node tree);     // Only what differs from the built-in values.
Node completed(Node tree);  // With every built-in value, in the order of the reference.

}  // namespace sandcell::policy
