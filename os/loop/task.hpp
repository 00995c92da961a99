#pragma once

// Boost 1.81's awaitable.hpp uses std::exchange without including this.
#include <utility>
// Keep after <utility>.
#include <boost/asio/awaitable.hpp>

namespace sandcell::os {

// A coroutine on the event loop. It starts when it is awaited or detached.
template <typename T = void>
using Task = boost::asio::awaitable<T>;

// Runs a task on its own. Tasks start in the order they were detached. An exception that escapes
// is logged.
void detach(Task<> task);

// Lets other ready work run first.
Task<> yield();

}  // namespace sandcell::os
