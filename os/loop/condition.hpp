#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "os/loop/loop.hpp"
#include "os/loop/task.hpp"

namespace sandcell::os {

// A condition variable for tasks. Waiters check their own condition again when they wake.
class Condition {
 public:
  // Resumes at the next notify_all() or at the deadline.
  Task<> wait(Clock::time_point deadline = Clock::time_point::max());
  void notify_all();

 private:
  struct Waiter;
  std::vector<std::weak_ptr<Waiter>> waiters_;
};

// Tells a running request that nobody wants its answer any more.
class Cancellation {
 public:
  bool requested() const { return requested_; }
  void request() {
    requested_ = true;
    if (auto handler = std::exchange(handler_, nullptr)) handler();
  }
  // Sets the one handler; an empty function removes it. Check requested() first.
  void on_request(std::function<void()> handler) { handler_ = std::move(handler); }

  // The client has gone without cancelling: stop waiting on its behalf, but interrupt nothing.
  bool client_left() const { return client_left_; }
  void leave() {
    client_left_ = true;
    if (auto handler = std::exchange(leave_handler_, nullptr)) handler();
  }
  void on_leave(std::function<void()> handler) { leave_handler_ = std::move(handler); }

 private:
  bool requested_ = false;
  bool client_left_ = false;
  std::function<void()> handler_;
  std::function<void()> leave_handler_;
};

}  // namespace sandcell::os
