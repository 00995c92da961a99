#include "policy/make_policy.hpp"
#include "policy/printable.hpp"
#include "server/cli/doctor/checks.hpp"
#include "server/placement/launcher_command.hpp"

namespace sandcell::server {

// No launcher is run: a job may wait for hours, and be charged for.
void check_placements(const Launch& launch, Report& report) {
  for (const policy::Placement& placement : launch.settings.placements) {
    if (placement.launcher.empty()) {
      report.ok("placement", placement.name + " is this machine");
      continue;
    }
    try {
      const auto made = policy::make_policy(launch.settings.sandbox, launch.context);
      const HostCommand serve = Launcher(placement, launch, made.policy).serve();
      report.note("placement", placement.name + " starts with " + serve.words.front() +
                                   ". No job was tried: run `" +
                                   policy::shell_word(placement.command) + " doctor` there");
    } catch (const std::exception& error) {
      report.fail("placement", error.what());
    }
  }
}

}  // namespace sandcell::server
