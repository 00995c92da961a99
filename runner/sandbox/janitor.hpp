#pragma once

#include <functional>

namespace sandcell::runner {

// Runs slow cleaning on another thread, which exists only while there is some to do.
// A normal exit of the process waits for it. A chore that fails is left to the next sweep.
// Unlike os::off_thread it needs no event loop, runs chores in order, and never holds up the
// inspections that enforce limits.
void clean_in_background(std::function<void()> chore) noexcept;

void finish_cleaning();

}  // namespace sandcell::runner
