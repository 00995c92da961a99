#include <algorithm>
#include <utility>

#include "policy/secrets.hpp"
#include "server/placement/assignment.hpp"

namespace sandcell::server {
namespace {

namespace fs = std::filesystem;
using protocol::Json;

// Where the launcher passed a search path on, the code gets it whole, and so finds the same Python.
void restore_search_paths(const Json& paths, policy::Environment& environment) {
  for (const auto& path : paths.items()) {
    const std::string trimmed = path.value().at("trimmed");
    std::string value = policy::value_of(environment, path.key());
    const std::size_t start = (":" + value + ":").find(":" + trimmed + ":");
    if (start == std::string::npos) continue;
    const std::string whole = path.value().at("whole");
    environment[path.key()] = value.replace(start, trimmed.size(), whole);
  }
}

// The settings arrive as if through -c, but a notice must name the file that the user can change.
void restore_sources(const Json& sources, policy::Settings& settings) {
  for (std::size_t index = 0; std::string * source : rule_sources(settings)) {
    *source = sources.at(index++).get<std::string>();
  }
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
  const auto pin = [&](std::string& path) {
    const bool in_home = path == "~" || path.starts_with("~/");
    if (in_home) path.replace(0, 1, home);
    return in_home;
  };
  for (auto* grants : {&sandbox.read_only, &sandbox.read_write}) {
    for (auto& grant : *grants) pin(grant.path);
  }
  for (std::string& path : sandbox.unix_sockets.paths) pin(path);
  for (auto& credential : sandbox.proxy.credentials) pin(credential.file);
  for (auto* denials : {&sandbox.deny, &sandbox.private_paths}) {
    for (policy::PathSetting denial : std::vector(*denials)) {
      if (pin(denial.path)) denials->push_back(std::move(denial));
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
    sandbox.private_paths.push_back({path, {"the gateway's own files", ""}});
  }
  for (const std::string path : assignment.at("config_files")) {
    if (std::ranges::count(sandbox.config_files, path) == 0) sandbox.config_files.push_back(path);
  }
  const std::vector<fs::path> own = policy::credential_files(launch.context);
  std::error_code unreadable;
  const bool sees_home = fs::exists(assignment.at("home").get<std::string>(), unreadable);
  for (const std::string path : assignment.at("secret_files")) {
    // One that is absent may yet appear there.
    if (std::ranges::count(own, fs::path(path)) == 0 &&
        (sees_home || fs::exists(path, unreadable))) {
      sandbox.deny.push_back({path, {"sandbox.hide_secrets", ""}});
    }
  }
}

}  // namespace

Launch launch_from(const Json& assignment) {
  auto context = policy::LaunchContext::capture();
  context.directory = find_workspace(assignment.at("directory"));
  restore_search_paths(assignment.at("search_paths"), context.environment);
  for (const auto& variable : assignment.at("variables").items()) {
    context.environment[variable.key()] = variable.value();
  }
  const policy::ConfigSources sources{.overrides = assignment.at("settings"),
                                      .no_global = true,
                                      .no_project = true,
                                      .no_sandbox = !assignment.at("sandbox")};
  Launch launch = load_launch(sources, std::move(context));
  restore_sources(assignment.at("sources"), launch.settings);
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
