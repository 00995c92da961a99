#include "server/launch.hpp"

#include "os/loop/log.hpp"
#include "policy/config/configuration.hpp"
#include "policy/config/trust.hpp"
#include "policy/make_policy.hpp"
#include "policy/resolver_policy.hpp"
#include "server/tools/per_call/custom_guard.hpp"

namespace sandcell::server {
namespace {

// A user who only turned the sandbox off needs no reminder in every session.
bool asks_for_restrictions(const policy::SandboxSettings& sandbox) {
  return !sandbox.deny.empty() || !sandbox.read_only.empty() || sandbox.hide_secrets ||
         sandbox.baseline == policy::Baseline::minimal || sandbox.limits.memory ||
         (!sandbox.profile_source.empty() && !sandbox.inherit_codex) ||
         (!sandbox.network_source.empty() && sandbox.network != policy::Network::enabled);
}

// Code that could rewrite one of these would choose the policy of the next launch.
std::vector<std::string> config_files(const policy::ConfigSources& sources,
                                      const policy::LaunchContext& context) {
  std::vector<std::string> files;
  if (sources.file) files.push_back(*sources.file);
  const auto project = policy::project_config_file(context.directory);
  if (std::error_code unreadable; std::filesystem::exists(project, unreadable))
    files.push_back(project);
  // Its directory, since the file may be yet to come.
  if (const auto global = policy::global_config_file(context)) {
    files.push_back(global->parent_path());
    files.push_back(*global);
  }
  return files;
}

void log_hidden(const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) list.append(list.empty() ? "" : ", ").append(name);
  if (!list.empty()) os::log_info("hide_secrets removed " + list);
}

}  // namespace

Launch load_launch(const policy::ConfigSources& sources, policy::LaunchContext context) {
  policy::Configuration configuration = policy::load_configuration(sources, context);
  auto refusal = policy::missing_trust(configuration, sources.require_trust, context);
  policy::Settings& settings = configuration.settings;
  settings.sandbox.config_files = config_files(sources, context);
  runner::Interpreters interpreters(settings, context);
  Launch launch{std::move(context), std::move(settings), std::move(interpreters),
                std::move(refusal)};
  launch.tree = std::make_shared<const policy::Node>(std::move(configuration.tree));
  guard_custom_tools(launch);
  return launch;
}

runner::PackageCache cache_of(const Launch& launch) {
  return {policy::cache_directory(launch.settings.cache, launch.context), launch.token};
}

runner::SessionSetup make_setup(const Launch& launch, const policy::SandboxSettings& sandbox) {
  const auto shown = sandbox.baseline == policy::Baseline::minimal
                         ? launch.interpreters.installations(launch.context)
                         : std::vector<std::filesystem::path>();
  auto made = policy::make_policy(sandbox, launch.context, shown);
  for (const std::string& warning : made.warnings) os::log_warning(warning);
  log_hidden(made.policy.hidden_variables);
  runner::PackageCache cache = cache_of(launch);
  cache.show(made.policy);
  cache.guard_from_code(made.policy);

  runner::SessionSetup setup{launch.context,
                             std::make_shared<const policy::Policy>(std::move(made.policy)),
                             launch.interpreters,
                             launch.settings.output,
                             std::make_shared<const policy::Settings>(launch.settings),
                             std::move(cache)};
  setup.startup = launch.settings.startup;
  if (!launch.unavailable.empty()) {
    setup.first_notices.push_back("sandbox is off, as sandbox.if_unavailable allows: " +
                                  launch.unavailable);
  } else if (!sandbox.enabled && asks_for_restrictions(sandbox)) {
    setup.first_notices.emplace_back(
        "sandbox is off: the configured restrictions are not enforced");
  }
  return setup;
}

}  // namespace sandcell::server
