#pragma once

#include <string>

#include "policy/policy.hpp"

namespace sandcell::policy {

// What code may do under the policy, in a few sentences of bounded length.
std::string summarize(const Policy& policy);

}  // namespace sandcell::policy
