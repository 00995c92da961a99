#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "os/loop/watch.hpp"
#include "server/placement/host_process.hpp"

namespace sandcell::server {

// Follows a job that srun says it has queued, for the scheduler's reason.
class QueuedJob {
 public:
  // The launcher must outlive this.
  explicit QueuedJob(const Launcher& launcher) : launcher_(launcher) {}
  QueuedJob(const QueuedJob&) = delete;
  QueuedJob& operator=(const QueuedJob&) = delete;

  // Takes each line of the launcher's stderr.
  void hear(std::string_view line);

  // Such as "job 12 is queued: Resources". Empty if no job is known to wait.
  std::string describe() const;

  void on_started();

  // A signal does not reach an srun on the other side of ssh, so the scheduler is told as well.
  void cancel();

 private:
  void ask();

  const Launcher& launcher_;
  std::string id_;
  std::string reason_;
  std::string answer_;
  std::optional<HostProcess> squeue_;
  os::Timer timer_;
  os::Clock::duration pause_ = std::chrono::milliseconds(500);
};

}  // namespace sandcell::server
