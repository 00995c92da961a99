#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "os/loop/watch.hpp"

namespace sandcell::runner {

// A child of the server, in a session of its own so that no signal from a terminal reaches it. It
// has an empty environment, default signal handling, and only the descriptors that it was given.
class ChildProcess {
 public:
  // `descriptors` become 0, 1, 2, ... `on_exit` gets the wait status, and may destroy this.
  ChildProcess(const std::filesystem::path& executable, const std::vector<std::string>& arguments,
               const std::vector<int>& descriptors, std::function<void(int)> on_exit);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // Parents first. None once it has ended.
  std::vector<pid_t> descendants() const;

  void signal(int number) const;
  void kill_with_descendants() const;

 private:
  void stop_now();

  pid_t pid_;  // 0 once reaped, since the number may then be anybody's.
  std::optional<os::Watch> exit_;
};

}  // namespace sandcell::runner
