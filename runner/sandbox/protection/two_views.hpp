#pragma once

#include <filesystem>

#include "os/fd.hpp"
#include "runner/sandbox/protection/mount_calls.hpp"

namespace sandcell::runner {

// Moves this process between the host's files and a sandbox's. It must have one thread.
// A mount can be copied or covered only from within the view that it was found in.
class TwoViews {
 public:
  // Joins the sandbox's user namespace for good. It makes none, which AppArmor might forbid.
  explicit TwoViews(os::Fd mount_namespace);

  // Each stays in that view.
  Place on_host(const std::filesystem::path& path);
  Place in_sandbox(const std::filesystem::path& path);

  void return_to_host() { enter(host_); }

 private:
  void enter(const os::Fd& view);

  os::Fd sandbox_;
  os::Fd host_;  // A copy, since we have no rights over the real one.
  const os::Fd* current_ = &host_;
};

}  // namespace sandcell::runner
