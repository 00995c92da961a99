#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

#include "runner/sandbox/limits/mechanism.hpp"
#include "server/cli/doctor/checks.hpp"

namespace sandcell::server {
namespace {

void check_landlock(Report& report) {
  const long abi =
      ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  std::string finding =
      abi > 0 ? "ABI " + std::to_string(abi) : "not in this kernel, or not enabled";
  if (abi >= 9) return report.ok("landlock", finding);
  finding += ". Below ABI 9, a seccomp broker keeps the host's Unix sockets out of reach instead";
  if (abi < 2) finding += ". Below ABI 2 (Linux 5.19), code can write to a FIFO that it can see";
  report.note("landlock", finding);
}

void check_seccomp(Report& report) {
  const std::uint32_t action = SECCOMP_RET_USER_NOTIF;
  if (::syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) == 0) {
    report.ok("seccomp", "filters and notifications are available");
  } else {
    report.fail("seccomp", "this kernel cannot filter system calls as the sandbox needs",
                "Use a current kernel that was built with CONFIG_SECCOMP_FILTER.");
  }
}

}  // namespace

void check_kernel(Report& report) {
  check_landlock(report);
  check_seccomp(report);
  report.ok("limits", runner::describe_limit_mechanism());
}

}  // namespace sandcell::server
