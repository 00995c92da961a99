#include "runner/sandbox/launch_failure.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <initializer_list>

namespace sandcell::runner {
namespace {

std::string cause(std::string_view diagnostics, int wait_status) {
  std::string text(diagnostics.substr(0, diagnostics.find_last_not_of(". \n") + 1));
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  if (!text.empty()) return text;
  if (WIFSIGNALED(wait_status)) return "killed by signal " + std::to_string(WTERMSIG(wait_status));
  return "exit status " + std::to_string(WEXITSTATUS(wait_status));
}

std::string_view fix(std::string_view diagnostics) {
  const auto mentions = [&](std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases, [&](std::string_view phrase) {
      return diagnostics.find(phrase) != std::string_view::npos;
    });
  };
  if (mentions({"no Landlock", "only Landlock"})) {
    return "It needs Linux 5.19 or later with Landlock enabled: `landlock` must be listed in "
           "/sys/kernel/security/lsm, which the boot parameter `lsm=` sets.";
  }
  // AppArmor lets the namespace be made, and then denies the capabilities within it.
  if (mentions({"uid map", "uid_map", "setgroups", "RTM_NEWADDR", "RTM_NEWLINK"})) {
    return "User namespaces are restricted here. On Ubuntu 24.04 and later, give bwrap an AppArmor "
           "profile that allows `userns`, or run `sudo sysctl "
           "kernel.apparmor_restrict_unprivileged_userns=0`.";
  }
  if (mentions({"namespace", "unshare", "make / slave", "pivot_root", "mount proc"})) {
    return "It needs unprivileged user namespaces. Check the sysctls user.max_user_namespaces and "
           "kernel.unprivileged_userns_clone; start a container with `--security-opt "
           "seccomp=unconfined --security-opt apparmor=unconfined --security-opt "
           "systempaths=unconfined`.";
  }
  if (mentions({"Unknown option"})) return "Install bubblewrap 0.8 or later.";
  return "Put that right and try again.";
}

}  // namespace

std::string explain_failed_start(std::string_view diagnostics, int wait_status) {
  return "the sandbox could not start (" + cause(diagnostics, wait_status) + "). " +
         std::string(fix(diagnostics)) + " To run with no sandbox at all, pass --no-sandbox.";
}

std::string explain_sudden_end(std::string_view diagnostics, int wait_status) {
  return "the sandbox ended unexpectedly (" + cause(diagnostics, wait_status) + ")";
}

}  // namespace sandcell::runner
