#include "policy/make_policy.hpp"
#include "runner/sandbox/bubblewrap.hpp"
#include "server/availability.hpp"
#include "server/cli/doctor/checks.hpp"
#include "server/cli/doctor/namespace_fix.hpp"

namespace sandcell::server {
namespace {

namespace fs = std::filesystem;

constexpr const char* install_bubblewrap =
    "sudo apt install bubblewrap    # Debian, Ubuntu\n"
    "sudo dnf install bubblewrap    # Fedora, RHEL\n"
    "sudo pacman -S bubblewrap      # Arch";

std::optional<fs::path> check_bubblewrap(const policy::LaunchContext& context, Report& report) {
  const std::string search_path = context.environment.contains("PATH")
                                      ? context.environment.at("PATH")
                                      : "/usr/local/bin:/usr/bin:/bin";
  try {
    fs::path program =
        runner::find_bubblewrap(policy::make_policy({}, context).policy, search_path);
    report.ok("bubblewrap", program.native());
    return program;
  } catch (const std::exception& error) {
    report.fail("bubblewrap", error.what(), install_bubblewrap);
    return std::nullopt;
  }
}

}  // namespace

bool check_sandbox(const policy::LaunchContext& context, Report& report) {
  const auto bubblewrap = check_bubblewrap(context, report);
  if (!bubblewrap) return false;
  std::optional<std::string> reason;
  try {
    reason = why_unavailable(context);
  } catch (const std::exception& error) {
    reason = error.what();
  }
  if (!reason) {
    report.ok("sandbox", "started in namespaces of its own, and ran a command");
    return true;
  }
  const bool about_namespaces = reason->find("namespace") != std::string::npos;
  report.fail("sandbox", *reason,
              about_namespaces ? namespace_fix(NamespaceFacts::of_this_machine(), *bubblewrap,
                                               fs::read_symlink("/proc/self/exe"))
                               : "");
  return false;
}

}  // namespace sandcell::server
