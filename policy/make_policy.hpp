#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "policy/launch_context.hpp"
#include "policy/policy.hpp"
#include "policy/sandbox_settings.hpp"

namespace sandcell::policy {

struct MadePolicy {
  Policy policy;
  std::vector<std::string> warnings;  // One for each grant that was left out.
};

// Resolves the settings against the file system as it is now. The minimal baseline also shows
// `interpreter_paths`. Throws std::runtime_error for a restriction that names no path.
MadePolicy make_policy(const SandboxSettings& settings, const LaunchContext& context,
                       const std::vector<std::filesystem::path>& interpreter_paths = {});

}  // namespace sandcell::policy
