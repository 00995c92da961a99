#pragma once

#include <sys/types.h>

#include <cstdint>
#include <vector>

namespace sandcell::runner {

// Now, on the clock that /proc gives start times by.
std::uint64_t ticks_since_boot();

// Whether a worker, or a process that started at `since` or later, is blocked in a read of the
// pipe. An older one is a background job, whose wait is not the cell's.
bool has_blocked_reader(int pipe, const std::vector<pid_t>& processes, std::uint64_t since);

}  // namespace sandcell::runner
