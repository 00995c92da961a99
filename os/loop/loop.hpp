#pragma once

#include <chrono>
#include <functional>

namespace boost::asio {
class io_context;
}

namespace sandcell::os {

using Clock = std::chrono::steady_clock;

// The process's one event loop, which runs on the main thread.
boost::asio::io_context& loop();

// Runs until stop_loop(), or until nothing is left to wait for.
void run_loop();
void stop_loop();

// Calls `work` from the loop, after the current handler has returned.
void post(std::function<void()> work);

// Runs blocking `work` on a small pool, then `then` (if given) on the loop. `work` must not throw.
void off_thread(std::function<void()> work, std::function<void()> then = {});

// Waits for all that off_thread() was given. Call before the process exits.
void finish_off_thread_work();

}  // namespace sandcell::os
