#pragma once

#include "policy/policy.hpp"
#include "runner/sandbox/storage.hpp"

namespace sandcell::runner {

// The policy's environment, with what programs need in order to feel at home in the sandbox.
policy::Environment launch_environment(const policy::Policy& policy, const StoragePaths& storage);

}  // namespace sandcell::runner
