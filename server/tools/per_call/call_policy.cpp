#include "server/tools/per_call/call_policy.hpp"

#include <algorithm>

#include "policy/named_paths.hpp"
#include "policy/narrowing.hpp"

namespace sandcell::server {
namespace {

using policy::Access;
using policy::FileRules;
using policy::PathSetting;
using policy::SandboxSettings;

constexpr std::chrono::seconds default_time_limit{300};

template <typename T>
void append(std::vector<T>& list, const std::vector<T>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

policy::Limits with_defaults(policy::Limits own, const policy::Limits& operators) {
  if (!own.memory) own.memory = operators.memory;
  if (own.processes == policy::Limits().processes) own.processes = operators.processes;
  if (!own.cell_time) own.cell_time = operators.cell_time.value_or(default_time_limit);
  return own;
}

SandboxSettings with_protections(SandboxSettings own, const SandboxSettings& operators) {
  own.enabled = operators.enabled;
  own.hide_secrets = own.hide_secrets || operators.hide_secrets;
  own.limits = with_defaults(own.limits, operators.limits);
  append(own.private_paths, operators.private_paths);
  append(own.config_files, operators.config_files);
  for (const policy::CredentialSetting& credential : operators.proxy.credentials) {
    if (!credential.file.empty()) own.private_paths.push_back({credential.file, credential.origin});
    own.environment.variables.erase(credential.env);
  }
  return own;
}

// Allows all but what the operator took away, so that no grant beneath a restriction undoes it.
FileRules restrictions(const SandboxSettings& operators, const policy::LaunchContext& context) {
  FileRules rules({"/", Access::write, {}, policy::Rank::built_in});
  const auto add = [&](const std::vector<PathSetting>& settings, Access access) {
    for (const PathSetting& setting : settings)
      rules.add({policy::locate(setting, context).resolved.path, access, setting.origin});
  };
  add(operators.deny, Access::none);
  add(operators.read_only, Access::read);
  add(operators.read_write, Access::write);
  if (operators.profile == policy::Profile::workspace) add({{".", {}}}, Access::write);
  return rules;
}

// On stdio under inherit_codex, the client's permissions stand in for the profile.
SandboxSettings operators_settings(const Launch& launch, const Permissions& client) {
  const SandboxSettings& sandbox = launch.settings.sandbox;
  if (launch.shared || !sandbox.inherit_codex || !client.codex) return sandbox;
  return policy::with_codex_base(sandbox, *client.codex);
}

void keep_devices_of(const policy::Policy& operators, policy::MadePolicy& tool) {
  std::erase_if(tool.policy.devices, [&](const std::filesystem::path& node) {
    if (std::ranges::count(operators.devices, node) > 0) return false;
    tool.warnings.push_back(
        policy::skipped({node, {"custom_tools", ""}}, "sandbox.devices does not allow it"));
    return true;
  });
}

}  // namespace

policy::MadePolicy make_call_policy(const Launch& launch, const ToolRecipe& recipe,
                                    const Permissions& client) {
  const policy::LaunchContext& context = launch.context;
  const SandboxSettings& operators = launch.settings.sandbox;
  const auto interpreters = launch.interpreters.installations(context);
  SandboxSettings settings = with_protections(recipe.sandbox, operators);
  policy::MadePolicy made = policy::make_policy(settings, context, interpreters);
  policy::Policy& policy = made.policy;

  // The workspace may lie in a directory that the baseline shows, as /usr/src/app does.
  if (settings.temporary_working_directory &&
      policy.files.decide(context.directory).access == Access::read) {
    policy.files.add({context.directory,
                      Access::none,
                      {"sandbox.filesystem.baseline", ""},
                      policy::Rank::built_in});
  }

  // A read_only entry is also a grant, so these rules may only take away.
  const auto limit_to = [&](const policy::Policy& other) {
    policy.files = intersect(policy.files, other.files);
    for (const policy::Link& link : other.links) {
      if (policy.files.decide(link.path).access == Access::write) policy.links.push_back(link);
    }
  };
  if (!operators.deny.empty() || !operators.read_only.empty()) {
    append(settings.deny, operators.deny);
    append(settings.read_only, operators.read_only);
    limit_to(policy::make_policy(settings, context, interpreters).policy);
    policy.files = intersect(policy.files, restrictions(operators, context));
  }
  if (recipe.built_in) {
    const SandboxSettings ceiling = operators_settings(launch, client);
    if (ceiling.enabled) limit_to(policy::make_policy(ceiling, context, interpreters).policy);
    made.warnings.clear();  // The operator wrote none of these grants.
  }
  if (!policy.devices.empty())
    keep_devices_of(policy::make_policy(operators, context).policy, made);
  if (client.codex) policy = policy::narrow(std::move(policy), *client.codex, context);
  cache_of(launch).guard_from_code(policy);
  return made;
}

}  // namespace sandcell::server
