#pragma once

#include <functional>

#include "os/loop/task.hpp"

namespace sandcell::os {

// Runs two tasks side by side and waits for both. When one throws, `stop` is called to make the
// other end, and that first exception is thrown again.
Task<> both(Task<> first, Task<> second, std::function<void()> stop);

}  // namespace sandcell::os
