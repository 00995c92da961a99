#pragma once

#include <string>
#include <vector>

#include "policy/named_paths.hpp"

namespace sandcell::policy {

// The nodes that `sandbox.devices` names on this machine. Warns of those that it lacks.
// Throws std::runtime_error for a path that is not a device which may be passed.
std::vector<NamedPath> requested_devices(const SandboxSettings& settings,
                                         const LaunchContext& context,
                                         std::vector<std::string>& warnings);

}  // namespace sandcell::policy
