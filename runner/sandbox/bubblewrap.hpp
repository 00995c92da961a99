#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "policy/policy.hpp"
#include "runner/sandbox/launch_plan.hpp"
#include "runner/sandbox/proc_choice.hpp"

namespace sandcell::runner {

// The first bwrap in `search_path` that sandboxed code cannot have put there, since it runs with
// all of the user's rights. Throws std::runtime_error, with the fix, if there is none.
std::filesystem::path find_bubblewrap(const policy::Policy& policy, const std::string& search_path);

// For all but the late mounts.
std::vector<std::string> bubblewrap_arguments(const policy::Policy& policy, const LaunchPlan& plan,
                                              Proc proc);

}  // namespace sandcell::runner
