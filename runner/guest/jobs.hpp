#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <vector>

#include "os/fd.hpp"
#include "runner/wire/messages.hpp"

namespace sandcell::guest {

// Owns every descendant of this process: it adopts orphans, and kills them all when destroyed.
class Jobs {
 public:
  explicit Jobs(std::function<void(const wire::JobEnded&)> on_end);
  Jobs(const Jobs&) = delete;
  Jobs& operator=(const Jobs&) = delete;
  ~Jobs();

  void start(const wire::Spawn& spawn, const std::vector<os::Fd>& descriptors);
  void adopt(const wire::Adopt& orphan);
  void signal(std::uint32_t job, int number) const;

  // Collects the children that have ended, without waiting.
  void reap();

 private:
  struct Job {
    std::uint32_t id;
    os::Fd start_error;
  };

  std::function<void(const wire::JobEnded&)> on_end_;
  std::map<pid_t, Job> running_;
};

}  // namespace sandcell::guest
