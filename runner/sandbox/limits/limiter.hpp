#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "policy/policy.hpp"
#include "runner/sandbox/limits/inspection.hpp"
#include "runner/sandbox/limits/kernel_limits.hpp"
#include "runner/sandbox/limits/patrol.hpp"

namespace sandcell::runner {

// Keeps one sandbox within its memory and process limits, by ending the job that passes one.
// Make it with std::make_shared, and keep it until the sandbox is dead.
class Limiter : public std::enable_shared_from_this<Limiter> {
 public:
  // `on_beyond_repair` is told of a breach that ending a job did not mend.
  Limiter(const policy::Policy& policy, std::function<void(std::string)> on_beyond_repair);

  std::vector<std::string> launcher() const { return kernel_.launcher(); }

  // Call once the guest is ready, and before its first job.
  void start(pid_t guest, const std::vector<std::filesystem::path>& memory_paths);

  // Nothing is called back after this.
  void stop();

  void add_job(std::uint32_t job, const std::vector<int>& descriptors);
  // See Sandbox. Adding a spare again, as a job, makes it an ordinary one.
  void add_spare(std::uint32_t job, pid_t pid, int stream);
  bool has_room_for_spare() const;
  void activate(std::uint32_t job) { next_.active_job = job; }
  void remove_job(std::uint32_t job);

  // Calls back once a limit that has just been hit is dealt with: at once, if none can have been.
  // Callbacks keep their order, and may destroy the sandbox.
  void settle(std::function<void()> then);

  // Complete "Python ...". Empty if there was no breach.
  std::string charge_against(std::uint32_t job) const;
  const std::string& fresh_breach() const { return fresh_breach_; }

 private:
  void note_streams(std::uint32_t job, const std::vector<int>& descriptors);
  bool has_cause();
  void visit();
  void schedule_visit(std::uint64_t growth = 0);
  std::uint64_t memory_left(std::uint64_t growth) const;
  void begin_inspection();
  void end_inspection(const Findings& findings, const std::vector<std::function<void()>>& waiters);

  KernelLimits kernel_;
  std::function<void(std::string)> on_beyond_repair_;
  std::shared_ptr<Patrol> patrol_ = Patrol::shared();
  Inspection next_;
  Findings last_;
  std::uint64_t pid_at_last_ = patrol_->last_pid();
  std::uint64_t allocated_at_last_ = 0;
  std::map<std::uint32_t, std::string> charges_;
  std::string fresh_breach_;  // What the last inspection found.
  std::vector<std::function<void()>> waiting_;
  bool inspecting_ = false;
  os::Clock::time_point visit_due_ = os::Clock::time_point::max();
  bool stopped_ = false;
};

}  // namespace sandcell::runner
