#include "policy/config/configuration.hpp"

#include "policy/config/trust.hpp"
#include "server/cli/doctor/checks.hpp"

namespace sandcell::server {
namespace {

// Whether the project file may take part in the later checks. They run code, so it is held to
// --require-trust whatever the flags say.
bool check_trust(const policy::Configuration& configuration, bool require_trust,
                 const policy::LaunchContext& context, Report& report) {
  if (!configuration.project) return true;
  if (const auto refusal = policy::missing_trust(configuration, require_trust, context)) {
    report.fail("trust", *refusal);
    return false;
  }
  if (const auto refusal = policy::missing_trust(configuration, true, context)) {
    report.note("trust",
                "the checks below leave the project file out. Under --require-trust, " + *refusal);
    return false;
  }
  report.ok("trust", configuration.project->path.string() + " needs no further consent");
  return true;
}

}  // namespace

Launch check_configuration(const policy::ConfigSources& sources, Report& report) {
  const auto context = policy::LaunchContext::capture();
  try {
    const auto configuration = policy::load_configuration(sources, context);
    report.ok("config", "the settings are valid");

    policy::ConfigSources usable = sources;
    if (!check_trust(configuration, sources.require_trust, context, report)) {
      usable.no_project = true;
    }
    Launch launch = load_launch(usable, context);
    if (!launch.refusal) return launch;
  } catch (const std::exception& error) {
    report.fail("config", error.what());
  }
  report.note("config", "the checks below use the built-in settings");
  return load_launch({.no_global = true, .no_project = true, .no_sandbox = sources.no_sandbox},
                     context);
}

}  // namespace sandcell::server
