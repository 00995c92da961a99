#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "os/fd.hpp"
#include "runner/sandbox/sandbox.hpp"

namespace sandcell::runner {

// The server's end of one forked copy of a worker. Destroying it kills the copy, unless it was
// woken. See "Checkpoints" in docs/worker-protocol.md.
class PausedCopy {
 public:
  // `libraries` is what the worker had last been told.
  PausedCopy(const std::shared_ptr<Sandbox>& sandbox, std::string libraries);
  PausedCopy(const PausedCopy&) = delete;
  PausedCopy& operator=(const PausedCopy&) = delete;
  ~PausedCopy();

  // What the worker needs in order to make the copy.
  int far_end() const { return far_end_.get(); }

  // Call once the worker has answered or died: by then the copy has reported, if there is one.
  void settle();
  bool settled() const { return !far_end_; }

  // Whether it was made, and has not been dropped since.
  bool alive() const;
  bool killed() const { return job_ && !alive(); }

  // Makes it a worker with these descriptors. It must be alive.
  JobId wake(const std::vector<int>& descriptors);

  const std::string& libraries() const { return libraries_; }

 private:
  std::weak_ptr<Sandbox> sandbox_;
  std::string libraries_;
  os::Fd line_;
  os::Fd far_end_;
  std::optional<JobId> job_;
};

}  // namespace sandcell::runner
