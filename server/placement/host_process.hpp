#pragma once

#include <sys/types.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "server/placement/launcher_command.hpp"

namespace sandcell::server {

// A launcher, or one of the scheduler's commands. It gets SIGTERM if the gateway dies, and is given
// time to end when this is destroyed: killing srun outright would leave its job behind.
class HostProcess {
 public:
  // Called from the loop. Each may destroy the process.
  struct Events {
    std::function<void(std::string_view)> printed;
    std::function<void(std::string_view)> complained;  // On stderr.
    std::function<void(const std::string&)> ended;     // Completes "it ...", after all its output.
  };

  // Throws std::system_error if there can be no process.
  HostProcess(const HostCommand& command, Events events);
  HostProcess(const HostProcess&) = delete;
  HostProcess& operator=(const HostProcess&) = delete;
  // Closes its input, and sends SIGTERM and then SIGKILL if that does not end it.
  ~HostProcess();

  void write(std::string_view bytes);
  std::size_t unwritten() const;

  // SIGTERM, now.
  void terminate();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace sandcell::server
