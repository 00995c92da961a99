#include "server/cli/doctor/namespace_fix.hpp"

#include <unistd.h>

#include "os/file.hpp"
#include "policy/printable.hpp"

namespace sandcell::server {
namespace {

constexpr const char* container_fix =
    "This is a container, and its default profiles forbid user namespaces. Start it with:\n\n"
    "docker run --security-opt seccomp=unconfined --security-opt apparmor=unconfined \\\n"
    "  --security-opt systempaths=unconfined ...\n\n"
    "If the container is isolation enough, give sandcell --no-sandbox instead.";

bool sysctl_is(const char* name, const char* value) {
  return os::read_file(std::filesystem::path("/proc/sys") / name, 32) == std::string(value) + "\n";
}

bool exists(const char* path) { return ::access(path, F_OK) == 0; }

std::string sysctl_fix(const std::string& assignment) {
  return "User namespaces are turned off. Turn them on, now and after a reboot:\n\n"
         "echo " +
         assignment + " | sudo tee /etc/sysctl.d/60-sandcell.conf\nsudo sysctl --system";
}

std::string apparmor_profile(const char* name, const std::filesystem::path& program) {
  return std::string("profile ") + name + " \"" + policy::printable(program.native()) +
         "\" flags=(unconfined) {\n  userns,\n}\n";
}

// sandcell enters the sandbox's namespaces itself, to keep protected paths mounted.
std::string apparmor_fix(const std::filesystem::path& bubblewrap,
                         const std::filesystem::path& sandcell) {
  return "AppArmor keeps user namespaces from programs that have no profile, as it does from\n"
         "Ubuntu 24.04 on. Install this one:\n\n"
         "sudo tee /etc/apparmor.d/sandcell <<'END'\nabi <abi/4.0>,\n" +
         apparmor_profile("sandcell-bwrap", bubblewrap) + apparmor_profile("sandcell", sandcell) +
         "END\nsudo apparmor_parser --replace /etc/apparmor.d/sandcell";
}

}  // namespace

NamespaceFacts NamespaceFacts::of_this_machine() {
  return {.none_allowed = sysctl_is("user/max_user_namespaces", "0"),
          .only_for_root = sysctl_is("kernel/unprivileged_userns_clone", "0"),
          .apparmor_restricts = sysctl_is("kernel/apparmor_restrict_unprivileged_userns", "1"),
          .in_container = exists("/.dockerenv") || exists("/run/.containerenv") ||
                          exists("/run/systemd/container") ||
                          exists("/var/run/secrets/kubernetes.io")};
}

std::string namespace_fix(const NamespaceFacts& facts, const std::filesystem::path& bubblewrap,
                          const std::filesystem::path& sandcell) {
  const std::string where = facts.in_container ? "On the container's host: " : "";
  if (facts.none_allowed) return where + sysctl_fix("user.max_user_namespaces=15000");
  if (facts.only_for_root) return where + sysctl_fix("kernel.unprivileged_userns_clone=1");
  if (facts.in_container) return container_fix;
  return facts.apparmor_restricts ? apparmor_fix(bubblewrap, sandcell) : "";
}

}  // namespace sandcell::server
