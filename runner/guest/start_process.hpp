#pragma once

#include <sys/types.h>

#include <vector>

#include "os/fd.hpp"
#include "runner/wire/messages.hpp"

namespace sandcell::guest {

struct StartedProcess {
  pid_t pid;
  os::Fd start_error;
};

// Starts the command in a new process group, with default signal handling and no descriptors but
// these. Does not wait for the exec. Throws std::system_error.
StartedProcess start_process(const wire::Spawn& spawn, const std::vector<os::Fd>& descriptors);

// Once the process has ended: the errno that kept it from running the command, or 0.
std::uint32_t read_start_error(const os::Fd& start_error);

}  // namespace sandcell::guest
