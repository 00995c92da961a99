#pragma once

#include <functional>
#include <string>
#include <vector>

#include "os/fd.hpp"
#include "runner/sandbox/child_process.hpp"
#include "runner/sandbox/launch_plan.hpp"

namespace sandcell::runner {

// A short run of this program that makes mounts in a sandbox. The guest has no capability to do it,
// and the server, having threads, cannot enter a user namespace.
class MountHelper {
 public:
  // Makes the late mounts, and any others that are not in place. `on_done` gets what went wrong,
  // or nothing, and may destroy this.
  MountHelper(const os::Fd& mount_namespace, const std::vector<Mount>& mounts,
              std::function<void(const std::string& fault)> on_done);

 private:
  os::Fd errors_;
  ChildProcess child_;
};

// For main(), before any thread starts. Returns only if this is not such a run.
void mount_if_asked(int argc, char** argv);

}  // namespace sandcell::runner
