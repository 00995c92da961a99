#include "runner/sandbox/limits/spares.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "os/fd.hpp"
#include "runner/sandbox/limits/kernel_text.hpp"

namespace sandcell::runner {
namespace {

// One garbage collection leaves the copy of an empty R with most of this.
constexpr std::uint64_t bare_interpreter = 48U << 20U;
constexpr long highest_score = 1000;  // In thousandths of the memory.

long own_score() {
  static const long score =
      std::strtol(kernel_text("/proc/self/oom_score_adj").c_str(), nullptr, 10);
  return score;
}

// Only a preference, so a failure is let pass.
void set_score(pid_t pid, long score) {
  const std::string path = "/proc/" + std::to_string(pid) + "/oom_score_adj";
  const os::Fd file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  const std::string digits = std::to_string(std::min(score, highest_score));
  [[maybe_unused]] const auto written = write(file.get(), digits.data(), digits.size());
}

}  // namespace

bool are_a_burden(const Spares& spares, const std::vector<Resident>& residents, std::uint64_t used,
                  std::uint64_t limit) {
  std::uint64_t needed = 0;
  for (const Resident& resident : residents) {
    if (!spares.contains(resident.job)) needed += resident.memory;
  }
  return used > needed + std::max(limit / 16, std::min(limit / 4, bare_interpreter));
}

// The kernel kills the largest, shared pages included. In a cgroup, a small head start makes that
// the copy of a worker that rewrites its data, and still the worker that outgrows its copy.
void offer_to_kernel(pid_t pid, bool in_cgroup) {
  set_score(pid, in_cgroup ? own_score() + highest_score / 16 : highest_score);
}

void withdraw_from_kernel(pid_t pid) { set_score(pid, own_score()); }

}  // namespace sandcell::runner
