#include "server/placement/launcher_environment.hpp"

#include <sstream>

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

policy::Environment launcher_environment(const Launch& launch, const policy::Policy& policy) {
  policy::Environment variables = launch.context.environment;
  variables.erase("SANDCELL_TOKEN");
  variables.erase(task_count_variable);
  for (const auto* sandbox : {&launch.settings.sandbox, &launch.settings.resolver.sandbox}) {
    for (const auto& credential : sandbox->proxy.credentials) variables.erase(credential.env);
  }
  for (const char* name : search_paths) {
    variables[name] = trusted_directories(policy, variables[name]);
    if (variables[name].empty()) variables.erase(name);
  }
  variables["PWD"] = "/";
  return variables;
}

}  // namespace sandcell::server
