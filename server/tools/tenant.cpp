#include "server/tools/tenant.hpp"

#include <sys/stat.h>

#include "policy/narrowing.hpp"
#include "policy/summary.hpp"
#include "server/tools/send_definition.hpp"
#include "server/tools/tenant_toolbox.hpp"

namespace sandcell::server {
namespace {

namespace fs = std::filesystem;

// Relative paths are about to mean something else. A write grant within the shared directory goes
// down with them, a denial there holds in both places, and all the rest stay where they were.
void anchor_paths(policy::SandboxSettings& sandbox, const fs::path& parent) {
  const auto anchored = [&](const std::string& path) {
    return path == "~" || path.starts_with("~/") ? path : (parent / path).string();
  };
  const auto goes_down = [&](const policy::PathSetting& setting) {
    return anchored(setting.path) != setting.path &&
           policy::is_within(policy::resolve(parent / setting.path).path, parent);
  };
  for (auto& grant : sandbox.read_write) {
    if (!goes_down(grant)) grant.path = anchored(grant.path);
  }
  for (auto& rule : std::exchange(sandbox.deny, {})) {
    sandbox.deny.push_back({anchored(rule.path), rule.origin});
    if (goes_down(rule)) sandbox.deny.push_back(std::move(rule));
  }
  for (auto& rule : sandbox.read_only) {
    if (policy::resolve(parent / rule.path).path != parent) rule.path = anchored(rule.path);
  }
  for (auto& rule : sandbox.private_paths) rule.path = anchored(rule.path);
  for (auto& credential : sandbox.proxy.credentials) {
    if (!credential.file.empty()) credential.file = anchored(credential.file);
  }
}

// Moves the launch directory down into the token's own, and hides the rest of the shared one.
std::shared_ptr<const Launch> with_own_workspace(std::shared_ptr<const Launch> shared,
                                                 const std::string& name) {
  if (!shared->shared) return shared;
  const fs::path& parent = shared->context.directory;
  auto own = std::make_shared<Launch>(*shared);
  own->token = name;
  if (!shared->settings.server.workspace_per_token) return own;
  own->context.directory /= name;
  const fs::path& directory = own->context.directory;
  ::mkdir(directory.c_str(), 0700);
  if (!fs::is_directory(fs::symlink_status(directory))) {
    throw std::runtime_error("server.workspaces: cannot make the directory " + directory.string());
  }
  const policy::Origin origin{"server.workspaces", ""};
  anchor_paths(own->settings.sandbox, parent);
  for (auto& tool : own->settings.custom_tools) anchor_paths(tool.sandbox, parent);
  for (const fs::path& path : shared->interpreters.installations(shared->context)) {
    if (policy::is_within(path, directory)) {
      throw std::runtime_error("server.workspaces: " + directory.string() +
                               " holds an interpreter. Give the token another name");
    }
    if (fs::is_directory(path) && policy::is_within(path, parent))
      own->settings.sandbox.read_only.push_back({path, origin});
  }
  own->settings.sandbox.deny.push_back({parent, origin});
  own->settings.sandbox.read_only.push_back({directory, origin});
  return own;
}

// On stdio the client is the user, so under inherit_codex its permissions replace the profile.
bool client_decides(const Launch& launch) {
  return !launch.shared && launch.settings.sandbox.inherit_codex && launch.settings.sandbox.enabled;
}

std::shared_ptr<const runner::SessionSetup> configured_setup(const Launch& launch) {
  if (client_decides(launch)) return nullptr;
  return std::make_shared<const runner::SessionSetup>(make_setup(launch, launch.settings.sandbox));
}

}  // namespace

Tenant::Tenant(std::shared_ptr<const Launch> launch, std::string name)
    : name_(std::move(name)),
      launch_(with_own_workspace(std::move(launch), name_)),
      configured_(configured_setup(*launch_)),
      send_definition_(define_send(*launch_, configured_ ? configured_->policy.get() : nullptr)),
      sessions_(launch_->settings.server, launch_->shared),
      per_call_tools_(launch_) {}

std::shared_ptr<Toolbox> Tenant::connect() {
  const SessionKey own{SessionKey::Kind::connection, std::to_string(++connections_)};
  return make_toolbox(shared_from_this(), own);
}

std::shared_ptr<Toolbox> Tenant::connect_statelessly() {
  return make_toolbox(shared_from_this(), std::nullopt);
}

void Tenant::close() {
  closed_ = true;
  sessions_.close_all();
  per_call_tools_.close();
}

bool Tenant::heeds_clients() const { return launch_->shared || client_decides(*launch_); }

std::string Tenant::profile_name() const {
  return launch_->settings.sandbox.profile == policy::Profile::workspace ? "workspace"
                                                                         : "read_only";
}

std::shared_ptr<const runner::SessionSetup> Tenant::setup_for(const Permissions& client) const {
  if (configured_ && !client.codex && client.problem.empty()) return configured_;
  const policy::SandboxSettings& sandbox = launch_->settings.sandbox;
  runner::SessionSetup setup =
      configured_
          ? *configured_
          : make_setup(*launch_,
                       client.codex ? policy::with_codex_base(sandbox, *client.codex) : sandbox);
  if (configured_ && client.codex) {
    setup.policy = std::make_shared<const policy::Policy>(
        policy::narrow(*setup.policy, *client.codex, launch_->context));
  }
  std::string notice = "policy: the " + profile_name() + " fallback. ";
  if (client.codex)
    notice = configured_ ? "policy from both the server and Codex. " : "policy from Codex. ";
  if (!client.problem.empty()) {
    notice += client.problem + ", so files that Codex hides may be readable here. ";
  }
  setup.first_notices.insert(setup.first_notices.begin(),
                             notice + policy::summarize(*setup.policy));
  return std::make_shared<const runner::SessionSetup>(std::move(setup));
}

}  // namespace sandcell::server
