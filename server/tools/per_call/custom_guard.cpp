#include "server/tools/per_call/custom_guard.hpp"

#include <algorithm>

#include "server/tools/per_call/custom_definition.hpp"

namespace sandcell::server {
namespace {

namespace fs = std::filesystem;
using policy::CredentialSetting;
using policy::CustomTool;

bool is_file(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable);
}

// In the order in which Python prefers them.
std::vector<std::string> find_module(const std::string& module, const fs::path& workspace) {
  const fs::path package = workspace / module.substr(0, module.find('.'));
  if (is_file(package / "__init__.py")) return {package};
  if (const std::string file = package.string() + ".py"; is_file(file)) return {file};
  std::error_code unreadable;
  const bool dotted = module.find('.') != std::string::npos;
  if (dotted && fs::is_directory(package, unreadable)) return {package};
  return {};
}

// Any word but a flag may be the script. A bare first word is looked up in PATH instead.
// Each is spelled out in full, or under `workspaces: per_token` it would name an agent's own file.
std::vector<std::string> pin_scripts(std::vector<std::string>& command, const fs::path& workspace) {
  std::vector<std::string> files;
  for (std::string& word : command) {
    if (&word == &command.front() && word.find('/') == std::string::npos) continue;
    if (word.starts_with('-') || !is_file(workspace / word)) continue;
    word = workspace / word;
    files.push_back(word);
  }
  return files;
}

void protect_code(const CustomTool& tool, Launch& launch) {
  std::vector<std::string>& paths = launch.settings.sandbox.config_files;
  paths.insert(paths.end(), tool.code.begin(), tool.code.end());
  // Whoever can add a .pth file to an environment runs code in each of its interpreters.
  for (const fs::path& path : launch.interpreters.installations(launch.context)) {
    std::error_code unreadable;
    if (fs::exists(path, unreadable) && std::ranges::count(paths, path.string()) == 0) {
      paths.push_back(path);
    }
  }
}

// A proxy reads its file outside the sandbox, so every sandbox can do without it.
void hide_credential_files(const policy::ProxySettings& proxy, policy::SandboxSettings& sandbox) {
  for (const CredentialSetting& credential : proxy.credentials) {
    if (!credential.file.empty())
      sandbox.private_paths.push_back({credential.file, credential.origin});
  }
}

// What is not in the launch's environment, no sandbox can inherit.
void move_credential_variables(Launch& launch) {
  policy::Environment& environment = launch.context.environment;
  for (CustomTool& tool : launch.settings.custom_tools) {
    for (const CredentialSetting& credential : tool.sandbox.proxy.credentials) {
      if (const auto found = environment.find(credential.env); found != environment.end()) {
        tool.secrets.insert(*found);
      }
    }
  }
  // The sessions' proxy may need the same one, and then hides it itself.
  const auto& shared = launch.settings.sandbox.proxy.credentials;
  for (const CustomTool& tool : launch.settings.custom_tools) {
    for (const auto& [name, value] : tool.secrets) {
      if (std::ranges::count(shared, name, &CredentialSetting::env) == 0) environment.erase(name);
    }
  }
}

}  // namespace

void guard_custom_tools(Launch& launch) {
  if (launch.settings.custom_tools.empty()) return;
  policy::SandboxSettings& sandbox = launch.settings.sandbox;
  const fs::path& workspace = launch.context.directory;
  for (CustomTool& tool : launch.settings.custom_tools) {
    check_input_schema(tool);
    tool.code = tool.python ? find_module(tool.python->module, workspace)
                            : pin_scripts(tool.command, workspace);
    if (reaches_beyond_workspace(tool)) protect_code(tool, launch);
    hide_credential_files(tool.sandbox.proxy, sandbox);
  }
  hide_credential_files(sandbox.proxy, sandbox);
  move_credential_variables(launch);
}

Launch launch_for_tool(Launch launch, const CustomTool& tool) {
  policy::Environment& environment = launch.context.environment;
  for (const CredentialSetting& credential : launch.settings.sandbox.proxy.credentials) {
    environment.erase(credential.env);
  }
  environment.insert(tool.secrets.begin(), tool.secrets.end());
  return launch;
}

bool reaches_beyond_workspace(const CustomTool& tool) {
  const policy::SandboxSettings& sandbox = tool.sandbox;
  // Even a path within it counts, since it may lift the protection of .git or of a secret.
  const auto is_other = [](const policy::PathSetting& setting) {
    return fs::path(setting.path).lexically_normal() != ".";
  };
  return sandbox.network != policy::Network::restricted || !sandbox.publish_ports.empty() ||
         !sandbox.devices.empty() || sandbox.baseline == policy::Baseline::host ||
         sandbox.tempdir == policy::Tempdir::read_write ||
         std::ranges::any_of(sandbox.read_only, is_other) ||
         std::ranges::any_of(sandbox.read_write, is_other);
}

}  // namespace sandcell::server
