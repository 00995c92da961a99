#pragma once

#include "policy/codex.hpp"
#include "policy/policy.hpp"

namespace sandcell::policy {

// Allows only what both the operator's policy and a client's permissions do.
// Throws std::runtime_error if the client restricts something and the sandbox is off.
Policy narrow(Policy policy, const CodexPermissions& client, const LaunchContext& context);

}  // namespace sandcell::policy
