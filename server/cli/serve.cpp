#include <unistd.h>

#include "os/loop/log.hpp"
#include "runner/sandbox/sandbox.hpp"
#include "server/availability.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/workspace.hpp"
#include "server/placement/far_side.hpp"
#include "server/tools/tenant.hpp"
#include "server/transport/http/serve_http.hpp"
#include "server/transport/stdio.hpp"

namespace sandcell::server {
namespace {

// Agents that share a machine get less by default than a user's own agent does.
std::vector<std::string> shared_defaults() {
  const long quarter_in_mib = ::sysconf(_SC_PHYS_PAGES) / 4 * ::sysconf(_SC_PAGESIZE) >> 20U;
  return {"sandbox.hide_secrets=true", "sandbox.filesystem.baseline=minimal",
          "sandbox.limits.memory=" + std::to_string(quarter_in_mib) + "MiB"};
}

// The files are named from where the user stands, not from the workspace.
void hide_access_files(const HttpOptions& http, policy::SandboxSettings& sandbox) {
  const auto hide = [&](const std::optional<std::string>& file, const char* flag) {
    if (file)
      sandbox.private_paths.push_back(
          {std::filesystem::absolute(*file), {"the server's access files", flag}});
  };
  hide(http.token_file, "--token-file");
  hide(http.tls_key, "--tls-key");
}

Launch launch_for(const Serve& command, policy::ConfigSources sources,
                  const std::optional<Workspace>& workspace) {
  auto context = policy::LaunchContext::capture();
  if (command.http) sources.implied = shared_defaults();
  if (workspace) {
    if (sources.file) sources.file = std::filesystem::absolute(*sources.file);
    context.directory = workspace->path();
    sources.implied.emplace_back("sandbox.profile=workspace");
  }
  Launch launch = load_launch(sources, std::move(context));
  launch.shared = command.http.has_value();
  launch.per_call_tools = workspace.has_value();
  if (command.http) hide_access_files(*command.http, launch.settings.sandbox);
  return with_fallback(std::move(launch));
}

}  // namespace

int run(const Serve& command, const policy::ConfigSources& sources) {
  if (command.gateway_version) {
    serve_gateway(*command.gateway_version, command.probe_sandbox);
    runner::finish_sandboxes();
    return 0;
  }
  std::optional<Workspace> workspace;
  if (command.workspace) workspace.emplace(*command.workspace);
  const auto launch = std::make_shared<const Launch>(launch_for(command, sources, workspace));
  runner::sweep_abandoned_storage(launch->context);
  if (command.http) {
    // An operator reads the exit status, where a user on stdio hears only from the model.
    if (launch->refusal) throw std::runtime_error(*launch->refusal);
    if (const auto memory = launch->settings.sandbox.limits.memory;
        memory && launch->settings.sandbox.enabled)
      os::log_info("each session may use " + std::to_string(*memory >> 20U) + " MiB of memory");
    serve_http(*command.http, launch);
  } else {
    if (launch->refusal) os::log_warning(*launch->refusal);
    serve_stdio(std::make_shared<Tenant>(launch, "local")->connect());
  }
  runner::finish_sandboxes();
  return 0;
}

}  // namespace sandcell::server
