#include <unistd.h>

#include <sstream>

#include "server/cli/clients/registrations.hpp"
#include "server/cli/command_line.hpp"
#include "server/cli/doctor/checks.hpp"

namespace sandcell::server {
namespace {

namespace fs = std::filesystem;

bool is_program(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable) && ::access(path.c_str(), X_OK) == 0;
}

std::optional<fs::path> find_program(const std::string& command,
                                     const policy::LaunchContext& context) {
  const bool is_path = command.find('/') != std::string::npos;
  std::istringstream directories(is_path ? "." : policy::value_of(context.environment, "PATH"));
  for (std::string directory; std::getline(directories, directory, ':');) {
    if (auto path = context.directory / directory / command; is_program(path)) return path;
  }
  return std::nullopt;
}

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
  const auto program = find_program(entry.command, context);
  if (!program) {
    return report.fail(entry.client, where + entry.command + " is not a program", again);
  }
  std::error_code unreadable;
  if (!fs::equivalent(*program, "/proc/self/exe", unreadable)) {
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
