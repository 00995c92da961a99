#include "server/cli/clients/serve_entry.hpp"

#include <algorithm>
#include <stdexcept>

#include "policy/make_policy.hpp"
#include "policy/printable.hpp"
#include "policy/summary.hpp"
#include "recording/store.hpp"
#include "server/launch.hpp"

namespace sandcell::server::clients {
namespace {

using policy::shell_word;
using Words = std::vector<std::string>;

Words serve_arguments(const Client& client, const Words& options) {
  Words words{"serve", "--require-trust", "--default-config", "sandbox.hide_secrets=true"};
  for (const std::string& setting : client.default_settings) {
    words.insert(words.end(), {"--default-config", setting});
  }
  words.insert(words.end(), options.begin(), options.end());
  return words;
}

policy::ConfigSources parse_serve(const Words& arguments) {
  CommandLine line = parse_command_line(arguments);
  if (!std::holds_alternative<Serve>(line.command)) {
    throw std::runtime_error("the arguments after -- must be options for `sandcell serve`");
  }
  if (std::get<Serve>(line.command).http) {
    throw std::runtime_error(
        "a client cannot start an HTTP server. Start it yourself, and register it with --url");
  }
  return std::move(line.sources);
}

Launch rehearse(policy::ConfigSources sources, const Scope& scope) {
  policy::LaunchContext context = scope.context;
  if (scope.project) context.directory = *scope.project;
  // The user's entry is for every project, not for the one that they happen to be in.
  sources.no_project = sources.no_project || !scope.project;
  return load_launch(sources, std::move(context));
}

std::string command_for_writes(const Client& client, const Scope& scope,
                               const ConfigureClient& command, const Words& options) {
  std::string text = std::string("sandcell configure-client ") + client.name;
  if (scope.project) text += " --directory " + shell_word(scope.project->string());
  text += command.no_approve ? " --no-approve --" : " --";
  for (const std::string& option : options) text.append(" ").append(shell_word(option));
  return text + " -c sandbox.profile=workspace";
}

bool can_replace(const policy::Policy& policy, const std::filesystem::path& program) {
  const auto writable = [&](const std::filesystem::path& path) {
    return policy.files.decide(path).access == policy::Access::write;
  };
  const policy::ResolvedPath resolved = policy::resolve(program);
  return writable(resolved.path) ||
         std::ranges::any_of(resolved.links, writable, &policy::Link::path);
}

Words describe_access(const Launch& launch, const Local& server) {
  const policy::SandboxSettings& sandbox = launch.settings.sandbox;
  const policy::MadePolicy made = policy::make_policy(sandbox, launch.context);
  std::string lead = "When started in " + launch.context.directory.string();
  if (sandbox.enabled && sandbox.inherit_codex) {
    lead += ", code may touch what Codex's own sandbox mode allows. If Codex does not say which";
  }
  Words notes{lead + ":\n  " + policy::summarize(made.policy)};
  if (sandbox.enabled && sandbox.hide_secrets) {
    notes.emplace_back(
        "  Well-known credential files, and variables named like secrets, are hidden.");
  }
  for (const std::string& warning : made.warnings) notes.push_back("Warning: " + warning);
  if (launch.refusal) notes.push_back("Warning: " + *launch.refusal);
  if (sandbox.enabled && can_replace(made.policy, server.command)) {
    notes.push_back("Warning: code could replace " + server.command + ". Install it elsewhere.");
  }
  return notes;
}

std::string describe_recording(const Launch& launch) {
  if (!launch.settings.recording.enabled) return "Sessions are not recorded.";
  return "Sessions are recorded in " +
         recording::directory_in(launch.context.state_directory()).string() +
         ". `sandcell view` shows them.";
}

}  // namespace

Words chosen_options(const ConfigureClient& command, const policy::ConfigSources& sources) {
  Words words;
  const auto repeat = [&](const char* option, const Words& values) {
    for (const std::string& value : values) words.insert(words.end(), {option, value});
  };
  repeat("--default-config", sources.defaults);
  repeat("-c", sources.overrides);
  repeat("--writable-root", sources.writable_roots);
  if (sources.file) repeat("--config-file", {*sources.file});
  if (sources.no_global) words.emplace_back("--no-global-config");
  if (sources.no_project) words.emplace_back("--no-project-config");
  if (sources.no_sandbox) words.emplace_back("--no-sandbox");

  const Words& rest = command.serve_arguments;
  const bool names_serve = !rest.empty() && rest.front() == "serve";
  words.insert(words.end(), rest.begin() + (names_serve ? 1 : 0), rest.end());
  return words;
}

ProposedEntry make_serve_entry(const Client& client, const Scope& scope,
                               const ConfigureClient& command, const Words& options,
                               const std::filesystem::path& program) {
  Local server{program, serve_arguments(client, options)};
  const policy::ConfigSources sources = parse_serve(server.arguments);
  // Such a file is not checked for trust, and any clone could bring one of that name.
  if (!scope.project && sources.file && !sources.file->starts_with('/') &&
      !sources.file->starts_with('~')) {
    throw std::runtime_error(
        "a relative --config-file would be looked for in every project. Give an absolute path, or "
        "register for one project with --directory");
  }
  const Launch launch = rehearse(sources, scope);
  const policy::SandboxSettings& sandbox = launch.settings.sandbox;
  const bool approve = sandbox.enabled && !command.no_approve;

  Words notes = describe_access(launch, server);
  notes.emplace_back(describe_approval(approve));
  if (sandbox.enabled && (sandbox.inherit_codex || sandbox.profile != policy::Profile::workspace)) {
    notes.push_back(std::string("To allow writes in the project") +
                    (sandbox.inherit_codex ? " in every mode of Codex" : "") + ":\n  " +
                    command_for_writes(client, scope, command, options));
  }
  notes.push_back(describe_recording(launch));
  return {{std::move(server), approve}, std::move(notes)};
}

}  // namespace sandcell::server::clients
