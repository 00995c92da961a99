#pragma once

#include <array>
#include <string>

#include "policy/policy.hpp"
#include "server/launch.hpp"

namespace sandcell::server {

// The variables by which a launcher finds code to run. srun looks its command up in PATH as well.
inline constexpr std::array search_paths{"PATH", "LD_LIBRARY_PATH", "PYTHONPATH"};

// The policy by which to judge what a launcher may run. A home directory is no project, so only a
// grant counts against what is installed there.
policy::Policy launcher_guard(const Launch& launch, policy::Policy policy);

// The gateway's environment, less its credentials, since a scheduler stores a job's environment,
// and less every directory of a search path that sandboxed code could change.
policy::Environment launcher_environment(const Launch& launch, const policy::Policy& policy);

}  // namespace sandcell::server
