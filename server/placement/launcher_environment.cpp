#include "server/placement/launcher_environment.hpp"

#include <sstream>

#include "policy/named_paths.hpp"
#include "policy/trusted_program.hpp"
#include "server/placement/slurm_job.hpp"

namespace sandcell::server {
namespace {

std::string trusted_directories(const policy::Policy& policy, const std::string& search_path) {
  std::string kept;
  std::istringstream directories(search_path);
  for (std::string directory; std::getline(directories, directory, ':');) {
    if (!directory.starts_with('/') || policy::sandbox_can_change(policy, directory)) continue;
    kept.append(kept.empty() ? "" : ":").append(directory);
  }
  return kept;
}

}  // namespace

policy::Policy launcher_guard(const Launch& launch, policy::Policy policy) {
  if (policy::holds_home(launch.context)) policy.working_directory.clear();
  return policy;
}

policy::Environment launcher_environment(const Launch& launch, const policy::Policy& policy) {
  const policy::Policy guard = launcher_guard(launch, policy);
  policy::Environment variables = launch.context.environment;
  variables.erase("SANDCELL_TOKEN");
  variables.erase(task_count_variable);
  for (const auto* sandbox : {&launch.settings.sandbox, &launch.settings.resolver.sandbox}) {
    for (const auto& credential : sandbox->proxy.credentials) variables.erase(credential.env);
  }
  for (const char* name : search_paths) {
    variables[name] = trusted_directories(guard, variables[name]);
    if (variables[name].empty()) variables.erase(name);
  }
  variables["PWD"] = "/";
  return variables;
}

}  // namespace sandcell::server
