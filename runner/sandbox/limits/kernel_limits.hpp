#pragma once

#include <sys/types.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "policy/policy.hpp"
#include "runner/sandbox/limits/cgroup.hpp"

namespace sandcell::runner {

// As much of one sandbox's limits as the kernel will hold. The rest is left to the watchdog.
class KernelLimits {
 public:
  explicit KernelLimits(const policy::Policy& policy);

  bool holds(Limit limit) const { return cgroups_.contains(limit); }

  // A limit that the sandbox has run into since the last call.
  std::optional<Limit> newly_hit();

  // Words to put before a command, so that it starts inside the cgroups.
  std::vector<std::string> launcher() const;

  // Without a cgroup, keeps a fork loop from outrunning the watchdog. Call before the first job.
  void cap_forks(pid_t guest) const;

 private:
  void try_cgroup(const policy::Policy& policy, Limit limit, std::uint64_t value);

  std::optional<std::uint64_t> processes_;
  std::map<Limit, std::shared_ptr<Cgroup>> cgroups_;  // In version 2, both limits share one.
};

}  // namespace sandcell::runner
