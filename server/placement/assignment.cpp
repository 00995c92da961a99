#include "server/placement/assignment.hpp"

#include <algorithm>

#include "policy/config/emit.hpp"
#include "policy/secrets.hpp"
#include "proxy/credentials.hpp"

namespace sandcell::server {
namespace {

namespace fs = std::filesystem;
using protocol::Json;

policy::Origin gateway_origin() { return {"the gateway's own files", ""}; }

// As -c takes them. `tool` and `placements` are the gateway's business.
Json settings_of(const Launch& launch) {
  Json assignments = Json::array();
  for (const policy::Node& node : launch.tree->children) {
    if (node.key == "tool" || node.key == "placements") continue;
    assignments.push_back(node.key + "=" + policy::to_inline_yaml(node));
  }
  return assignments;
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
  if (!policy.enforced || policy.network != policy::Network::proxied) return secrets;
  for (const auto& [setting, value] : proxy::load_credentials(policy, launch.context.environment)) {
    secrets.push_back(value.substr(setting.prefix.size()));
  }
  return secrets;
}

// A cluster's nodes see the gateway's home, whatever they take for their own.
Json private_paths_of(const Launch& launch) {
  Json paths = {launch.context.state_directory().native(),
                policy::LaunchContext::private_root().native()};
  for (const auto& setting : launch.settings.sandbox.private_paths) paths.push_back(setting.path);
  return paths;
}

Json secret_files_of(const Launch& launch) {
  Json paths = Json::array();
  if (!launch.settings.sandbox.hide_secrets) return paths;
  for (const fs::path& path : policy::credential_files(launch.context))
    paths.push_back(path.native());
  return paths;
}

fs::path find_workspace(const std::string& directory) {
  std::error_code error;
  fs::path found = fs::canonical(directory, error);
  if (error || !fs::is_directory(found, error)) {
    throw std::runtime_error("the workspace " + directory +
                             " does not exist there. Start sandcell in a directory that both "
                             "machines have under the same path");
  }
  return found;
}

// "~" means the gateway's home, and a denial holds in the far one as well.
void pin_home(policy::SandboxSettings& sandbox, const std::string& home) {
  const auto pinned = [&](policy::PathSetting setting) {
    if (setting.path == "~" || setting.path.starts_with("~/")) setting.path.replace(0, 1, home);
    return setting;
  };
  for (auto* grants : {&sandbox.read_only, &sandbox.read_write}) {
    std::ranges::transform(*grants, grants->begin(), pinned);
  }
  for (auto* denials : {&sandbox.deny, &sandbox.private_paths}) {
    for (const auto& denial : std::vector(*denials)) {
      if (pinned(denial).path != denial.path) denials->push_back(pinned(denial));
    }
  }
}

// A file's secret arrives as a variable, which the policy keeps from the code as it does any other.
void take_secrets(const Json& secrets, Launch& launch) {
  policy::SandboxSettings& sandbox = launch.settings.sandbox;
  if (secrets.size() != sandbox.proxy.credentials.size()) return;  // There is to be no proxy.
  for (std::size_t index = 0; index < secrets.size(); ++index) {
    policy::CredentialSetting& credential = sandbox.proxy.credentials[index];
    if (credential.file.empty()) continue;
    sandbox.private_paths.push_back({std::exchange(credential.file, ""), credential.origin});
    credential.env = "SANDCELL_CREDENTIAL_" + std::to_string(index);
    launch.context.environment[credential.env] = secrets[index];
  }
}

void hide_gateway_files(const Json& assignment, Launch& launch) {
  policy::SandboxSettings& sandbox = launch.settings.sandbox;
  for (const std::string path : assignment.at("private_paths")) {
    sandbox.private_paths.push_back({path, gateway_origin()});
  }
  for (const std::string path : assignment.at("config_files")) {
    if (std::ranges::count(sandbox.config_files, path) == 0) sandbox.config_files.push_back(path);
  }
  const std::vector<fs::path> own = policy::credential_files(launch.context);
  for (const std::string path : assignment.at("secret_files")) {
    std::error_code unreadable;
    if (std::ranges::count(own, fs::path(path)) == 0 && fs::exists(path, unreadable)) {
      sandbox.deny.push_back({path, {"sandbox.hide_secrets", ""}});
    }
  }
}

}  // namespace

Json make_assignment(const Launch& launch, const policy::Policy& policy,
                     const Permissions& client) {
  const policy::SandboxSettings& sandbox = launch.settings.sandbox;
  const bool own_workspace = launch.shared && launch.settings.server.workspace_per_token;
  const fs::path& directory = launch.context.directory;
  return {{"settings", settings_of(launch)},
          // That this machine cannot sandbox is no reason for the other not to.
          {"sandbox", sandbox.enabled || !launch.unavailable.empty()},
          {"directory", (own_workspace ? directory.parent_path() : directory).native()},
          {"home", launch.context.home.value_or("").native()},
          {"shared", launch.shared},
          {"token", launch.token},
          {"client", client.stated},
          {"variables", named_variables(launch)},
          {"secrets", secrets_of(launch, policy)},
          {"private_paths", private_paths_of(launch)},
          {"secret_files", secret_files_of(launch)},
          {"config_files", sandbox.config_files}};
}

Launch launch_from(const Json& assignment) {
  auto context = policy::LaunchContext::capture();
  context.directory = find_workspace(assignment.at("directory"));
  for (const auto& variable : assignment.at("variables").items()) {
    context.environment[variable.key()] = variable.value();
  }
  const policy::ConfigSources sources{.overrides = assignment.at("settings"),
                                      .no_global = true,
                                      .no_project = true,
                                      .no_sandbox = !assignment.at("sandbox")};
  Launch launch = load_launch(sources, std::move(context));
  launch.shared = assignment.at("shared");
  take_secrets(assignment.at("secrets"), launch);
  if (const std::string home = assignment.at("home");
      !home.empty() && home != launch.context.home) {
    pin_home(launch.settings.sandbox, home);
    pin_home(launch.settings.resolver.sandbox, home);
  }
  hide_gateway_files(assignment, launch);
  return launch;
}

}  // namespace sandcell::server
