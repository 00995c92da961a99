#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "os/loop/watch.hpp"
#include "policy/policy.hpp"
#include "runner/sandbox/child_process.hpp"
#include "runner/sandbox/prepared_launch.hpp"
#include "runner/sandbox/storage.hpp"

namespace sandcell::runner {

// The guest as seen from outside: bubblewrap with the guest in it, or the guest alone.
class GuestProcess {
 public:
  // `on_exit` gets the wait status once nothing in the sandbox is alive, and may destroy this.
  // `launcher` is a command that runs the rest of its arguments, or nothing.
  GuestProcess(const policy::Policy& policy, const PreparedLaunch& launch,
               std::vector<std::string> launcher, const os::Fd& socket,
               std::function<void(int)> on_exit);

  // Of a guest that is ready and inside bubblewrap. Otherwise 0.
  pid_t sandboxed_pid() const;

  // What the guest has started, however indirectly.
  std::vector<pid_t> processes() const;

  // The beginning of what bubblewrap and the guest wrote to stderr.
  std::string diagnostics() const;

  // Call once the socket is closed. A guest that does not leave in time is killed.
  void expect_exit();

 private:
  bool enforced_;
  os::Fd stderr_;
  ChildProcess child_;
  os::Timer patience_;
};

}  // namespace sandcell::runner
