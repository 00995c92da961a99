#pragma once

#include <string>

namespace sandcell::runner {

// What would enforce the memory and process limits of a sandbox started now, in words for a person.
// Makes an empty cgroup, and removes it, to find out.
std::string describe_limit_mechanism();

}  // namespace sandcell::runner
