#include "server/placement/assignment.hpp"

#include <algorithm>

#include "policy/config/emit.hpp"
#include "policy/config/read_settings.hpp"
#include "policy/paths.hpp"
#include "policy/resolver_policy.hpp"
#include "policy/secrets.hpp"
#include "proxy/credentials.hpp"
#include "server/placement/launcher_environment.hpp"

namespace sandcell::server {
namespace {

namespace fs = std::filesystem;
using protocol::Json;

// As -c takes them. `tool` and `placements` are the gateway's business.
Json settings_of(const Launch& launch) {
  Json assignments = Json::array();
  for (const policy::Node& node : launch.tree->children) {
    if (node.key == "tool" || node.key == "placements") continue;
    assignments.push_back(node.key + "=" + policy::to_inline_yaml(node));
  }
  return assignments;
}

// From the tree, which is what travels: a token's workspace has added rules to the launch's.
Json sources_of(const Launch& launch) {
  policy::Settings written = policy::read_settings(*launch.tree);
  Json sources = Json::array();
  for (const std::string* source : rule_sources(written)) sources.push_back(*source);
  return sources;
}

// The variables that the settings name. The rest of the environment is the far side's own.
Json named_variables(const Launch& launch) {
  Json variables = Json::object();
  const auto add = [&](const std::string& name) {
    const auto found = launch.context.environment.find(name);
    if (found != launch.context.environment.end()) variables[name] = found->second;
  };
  for (const auto* sandbox : {&launch.settings.sandbox, &launch.settings.resolver.sandbox}) {
    for (const auto& [name, value] : sandbox->environment.variables) {
      if (!value) add(name);
    }
    for (const auto& credential : sandbox->proxy.credentials) add(credential.env);
  }
  return variables;
}

Json secrets_of(const Launch& launch, const policy::Policy& policy) {
  Json secrets = Json::array();
  const bool sandboxed = policy.enforced || !launch.unavailable.empty();
  if (!sandboxed || policy.network != policy::Network::proxied) return secrets;
  for (const auto& [setting, value] : proxy::load_credentials(policy, launch.context.environment)) {
    secrets.push_back(value.substr(setting.prefix.size()));
  }
  return secrets;
}

// A cluster's nodes see the gateway's home, whatever they take for their own.
Json private_paths_of(const Launch& launch) {
  Json paths = {launch.context.state_directory().native(),
                policy::LaunchContext::private_root().native(),
                policy::LaunchContext{.home = launch.context.home}.state_directory().native()};
  for (const auto& setting : launch.settings.sandbox.private_paths) paths.push_back(setting.path);
  return paths;
}

// Less those that a grant has brought back.
Json secret_files_of(const Launch& launch, const policy::Policy& policy) {
  Json paths = Json::array();
  if (!launch.settings.sandbox.hide_secrets) return paths;
  for (const fs::path& path : policy::credential_files(launch.context)) {
    if (policy.files.decide(policy::resolve(path).path).access == policy::Access::none) {
      paths.push_back(path.native());
    }
  }
  return paths;
}

Json trimmed_paths_of(const Launch& launch, const policy::Policy& policy) {
  Json paths = Json::object();
  const policy::Environment given = launcher_environment(launch, policy);
  for (const char* name : search_paths) {
    const std::string whole = policy::value_of(launch.context.environment, name);
    const std::string trimmed = policy::value_of(given, name);
    if (trimmed != whole) paths[name] = {{"whole", whole}, {"trimmed", trimmed}};
  }
  return paths;
}

}  // namespace

std::vector<std::string*> rule_sources(policy::Settings& settings) {
  std::vector<std::string*> sources;
  const auto add = [&](auto&... lists) {
    (std::ranges::for_each(lists, [&](auto& rule) { sources.push_back(&rule.origin.source); }),
     ...);
  };
  for (auto* sandbox : {&settings.sandbox, &settings.resolver.sandbox}) {
    policy::ProxySettings& proxy = sandbox->proxy;
    sources.insert(sources.end(), {&sandbox->profile_source, &sandbox->network_source});
    add(sandbox->read_only, sandbox->read_write, sandbox->deny, sandbox->devices);
    add(proxy.allow, proxy.deny, proxy.http_rules, proxy.credentials);
  }
  return sources;
}

Json make_assignment(const Launch& launch, const policy::Policy& policy,
                     const Permissions& client) {
  const policy::SandboxSettings& sandbox = launch.settings.sandbox;
  const bool own_workspace = launch.shared && launch.settings.server.workspace_per_token;
  const fs::path& directory = launch.context.directory;
  return {{"settings", settings_of(launch)},
          {"sources", sources_of(launch)},
          // That this machine cannot sandbox is no reason for the other not to.
          {"sandbox", sandbox.enabled || !launch.unavailable.empty()},
          {"directory", (own_workspace ? directory.parent_path() : directory).native()},
          {"home", launch.context.home.value_or("").native()},
          {"cache", policy::cache_directory(launch.settings.cache, launch.context).native()},
          {"shared", launch.shared},
          {"token", launch.token},
          {"client", client.stated},
          {"variables", named_variables(launch)},
          {"search_paths", trimmed_paths_of(launch, policy)},
          {"secrets", secrets_of(launch, policy)},
          {"private_paths", private_paths_of(launch)},
          {"secret_files", secret_files_of(launch, policy)},
          {"config_files", sandbox.config_files}};
}

}  // namespace sandcell::server
