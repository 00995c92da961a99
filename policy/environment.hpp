#pragma once

#include <string>
#include <vector>

#include "policy/launch_context.hpp"
#include "policy/sandbox_settings.hpp"

namespace sandcell::policy {

struct CodeEnvironment {
  Environment variables;
  std::vector<std::string> hidden;  // The names that hide_secrets removed.
};

// What sandboxed code inherits from the launch, with the configured variables on top.
CodeEnvironment make_environment(const SandboxSettings& settings, const Environment& launch);

}  // namespace sandcell::policy
