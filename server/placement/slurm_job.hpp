#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "os/loop/watch.hpp"
#include "server/placement/host_process.hpp"

namespace sandcell::server {

// srun sets it. A gateway that is itself a task must not pass its own on.
inline constexpr const char* task_count_variable = "SLURM_STEP_NUM_TASKS";

// On the far side. srun gives each of its tasks a copy of the input, so this throws
// std::runtime_error if there are several.
void require_single_task(const policy::Environment& environment);

// Follows a job that srun says it has queued, for the scheduler's reason. One that is still queued
// is cancelled when this is destroyed, or the gateway dies.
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

 private:
  void arm_canceller();
  void ask();

  const Launcher& launcher_;
  std::string id_;
  std::string reason_;
  std::string answer_;
  std::optional<HostProcess> squeue_;
  std::optional<HostProcess> canceller_;
  os::Timer timer_;
  os::Clock::duration pause_ = std::chrono::milliseconds(500);
};

}  // namespace sandcell::server
