#include "runner/sandbox/limits/kernel_limits.hpp"

#include <sys/resource.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cstring>
#include <system_error>

#include "os/loop/log.hpp"

namespace sandcell::runner {
namespace {

constexpr std::uint64_t own_processes = 2;  // bubblewrap and the guest.
constexpr std::uint64_t room_to_be_seen = 32;

// posix_spawn cannot write to a file between fork and exec, so a shell does.
constexpr const char* join_then_run =
    R"(while [ "$1" != -- ]; do echo 0 >"$1" || exit; shift; done; shift; exec "$@")";

// Code that may write there could raise its limit, or move out.
bool is_exposed(const policy::Policy& policy, const std::filesystem::path& mount) {
  return policy.files.decide(mount).access == policy::Access::write ||
         std::ranges::any_of(policy.files.list(), [&](const policy::FileRule& rule) {
           return rule.access == policy::Access::write && policy::is_within(rule.path, mount);
         });
}

// Older kernels count all of the user's processes against RLIMIT_NPROC.
bool counts_by_namespace() {
  utsname system{};
  return uname(&system) == 0 && strverscmp(system.release, "5.14") >= 0;
}

}  // namespace

KernelLimits::KernelLimits(const policy::Policy& policy) {
  if (!policy.enforced) return;
  if (policy.limits.memory) try_cgroup(policy, Limit::memory, *policy.limits.memory);
  if (!policy.limits.processes) return;
  processes_ = std::min<std::uint64_t>(*policy.limits.processes, UINT32_MAX);
  try_cgroup(policy, Limit::processes, *processes_ + own_processes);
}

void KernelLimits::try_cgroup(const policy::Policy& policy, Limit limit, std::uint64_t value) {
  const auto& parent = delegation_for(limit);
  if (!parent || is_exposed(policy, parent->mount)) return;
  try {
    const auto& other = delegation_for(Limit::memory);
    const bool shared = holds(Limit::memory) && other && other->directory == parent->directory;
    auto cgroup = shared ? cgroups_.at(Limit::memory) : std::make_shared<Cgroup>(*parent);
    cgroup->impose(limit, value);
    cgroups_.emplace(limit, std::move(cgroup));
  } catch (const std::system_error& error) {
    os::log_warning(std::string(error.what()) + "; the watchdog enforces this limit instead");
  }
}

std::optional<Limit> KernelLimits::newly_hit() {
  std::optional<Limit> first;
  for (const auto& [limit, cgroup] : cgroups_) {
    if (cgroup->newly_hit(limit) && !first) first = limit;
  }
  return first;
}

std::vector<std::string> KernelLimits::launcher() const {
  if (cgroups_.empty()) return {};
  std::vector<std::string> words{"/bin/sh", "-c", join_then_run, "joining a cgroup"};
  for (const auto& [limit, cgroup] : cgroups_) words.push_back(cgroup->entrance());
  words.emplace_back("--");
  return words;
}

// Set from outside, since a limit inherited by bubblewrap would count all of the user's processes.
// It lies a little above ours, so that the watchdog sees the breach and can name it.
void KernelLimits::cap_forks(pid_t guest) const {
  if (!processes_ || holds(Limit::processes) || !counts_by_namespace()) return;
  rlimit cap{};
  if (prlimit(guest, RLIMIT_NPROC, nullptr, &cap) < 0) return;
  cap.rlim_max = std::min<rlim_t>(cap.rlim_max, *processes_ + room_to_be_seen);
  cap.rlim_cur = std::min(cap.rlim_cur, cap.rlim_max);
  prlimit(guest, RLIMIT_NPROC, &cap, nullptr);
}

}  // namespace sandcell::runner
