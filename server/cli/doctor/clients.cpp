#include "runner/find_program.hpp"
#include "server/cli/clients/registrations.hpp"
#include "server/cli/command_line.hpp"
#include "server/cli/doctor/checks.hpp"

namespace sandcell::server {
namespace {

namespace fs = std::filesystem;

// Goes through a launch up to the point where it would serve. Nothing is run: the arguments may
// have come with a clone.
std::optional<std::string> why_refused(const std::vector<std::string>& arguments,
                                       const policy::LaunchContext& context) {
  const CommandLine line = parse_command_line(arguments);
  if (!std::holds_alternative<Serve>(line.command))
    return "its arguments are not those of `serve`. Run `sandcell configure-client` again";
  try {
    return load_launch(line.sources, context).refusal;
  } catch (const std::exception& error) {
    return error.what();
  }
}

void check(const Registration& entry, const policy::LaunchContext& context, Report& report) {
  const std::string where = entry.file.string() + ": ";
  const std::string again = "To register anew: sandcell configure-client " + entry.client +
                            (entry.project ? " --directory ." : "");
  if (!entry.problem.empty()) {
    return report.fail(entry.client, where + entry.problem, "Correct that file. " + again);
  }
  if (entry.command.empty()) {
    const char* token = entry.lacks_token ? ". It needs SANDCELL_TOKEN, which is not set here" : "";
    return report.note(entry.client, where + "a URL, which is not tried" + token);
  }
  const bool is_path = entry.command.find('/') != std::string::npos;
  const fs::path program =
      is_path ? context.directory / entry.command : runner::on_path(entry.command, context);
  if (!runner::is_program(program)) {
    return report.fail(entry.client, where + entry.command + " is not a program", again);
  }
  std::error_code unreadable;
  if (!fs::equivalent(program, "/proc/self/exe", unreadable)) {
    return report.note(entry.client, where + entry.command + " is not this sandcell, so not tried");
  }
  if (const auto refusal = why_refused(entry.arguments, context)) {
    return report.fail(entry.client, where + *refusal);
  }
  report.ok(entry.client, where + "starts this sandcell, with settings that load");
}

}  // namespace

void check_clients(const policy::LaunchContext& context, Report& report) {
  const std::vector<Registration> entries = find_registrations(context);
  for (const Registration& entry : entries) check(entry, context, report);
  if (entries.empty()) {
    report.note("clients", "none is registered. Run `sandcell configure-client claude` or `codex`");
  }
}

}  // namespace sandcell::server
