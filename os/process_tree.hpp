#pragma once

#include <sys/types.h>

#include <vector>

// Snapshots from /proc. A process that starts or ends meanwhile may be missing.
namespace sandcell::os {

std::vector<pid_t> threads_of(pid_t process);
std::vector<pid_t> children_of(pid_t parent);

// Parents come before their children. `ancestor` is not among them.
std::vector<pid_t> descendants_of(pid_t ancestor);

}  // namespace sandcell::os
