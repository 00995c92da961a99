#pragma once

#include "server/cli/doctor/report.hpp"
#include "server/launch.hpp"

namespace sandcell::server {

// Gives what the other checks run with: the configuration, less what is wrong or not trusted.
Launch check_configuration(const policy::ConfigSources& sources, Report& report);

// Whether a sandbox starts.
bool check_sandbox(const policy::LaunchContext& context, Report& report);

void check_kernel(Report& report);
void check_interpreters(const Launch& launch, Report& report);
void check_placements(const Launch& launch, Report& report);
void check_clients(const policy::LaunchContext& context, Report& report);

}  // namespace sandcell::server
