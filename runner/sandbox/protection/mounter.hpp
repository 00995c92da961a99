#pragma once

#include <vector>

#include "os/fd.hpp"
#include "runner/sandbox/launch_plan.hpp"

namespace sandcell::runner {

// Makes the late mounts, and any others that are not in place. Goes on past a failure, so that as
// much as possible is protected, and then throws the first. Leaves this process inside the sandbox.
void make_mounts(os::Fd mount_namespace, const std::vector<Mount>& mounts);

}  // namespace sandcell::runner
