#pragma once

#include <memory>

#include "policy/policy.hpp"

namespace sandcell::runner {

// The policy for a sandbox that starts now. Its list of Unix sockets holds those that exist, under
// their real paths, and its file rules show them where only the minimal baseline hid them.
// Logs a warning for each entry that it leaves out.
std::shared_ptr<const policy::Policy> with_host_sockets(
    std::shared_ptr<const policy::Policy> policy, const policy::LaunchContext& context);

}  // namespace sandcell::runner
