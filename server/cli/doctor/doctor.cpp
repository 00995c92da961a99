#include <iostream>

#include "server/cli/commands.hpp"
#include "server/cli/doctor/checks.hpp"

namespace sandcell::server {

int run(const Doctor& /*command*/, const policy::ConfigSources& sources) {
  Report report(std::cout);
  const Launch launch = check_configuration(sources, report);
  if (!launch.settings.sandbox.enabled) {
    report.note("sandbox", "turned off: code runs with all of your rights");
    check_interpreters(launch, report);
  } else {
    const bool starts = check_sandbox(launch.context, report);
    check_kernel(report);
    if (starts) {
      check_interpreters(launch, report);
    } else {
      report.note("languages", "not tried, as they are only ever run in the sandbox");
    }
  }
  check_placements(launch, report);
  check_clients(launch.context, report);
  return report.finish();
}

}  // namespace sandcell::server
