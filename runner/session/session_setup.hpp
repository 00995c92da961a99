#pragma once

#include <memory>
#include <string>
#include <vector>

#include "policy/launch_context.hpp"
#include "policy/policy.hpp"
#include "policy/settings.hpp"
#include "runner/interpreters.hpp"
#include "runner/packages/package_cache.hpp"

namespace sandcell::runner {

// What a session is started from. Many sessions share one.
struct SessionSetup {
  policy::LaunchContext context;
  std::shared_ptr<const policy::Policy> policy;
  Interpreters interpreters;
  policy::OutputSettings output;
  std::shared_ptr<const policy::Settings> settings;  // For the resolver.
  PackageCache cache;
  std::vector<std::string> first_notices;  // For each session's first result.
  std::optional<policy::StartupSettings> startup;
  int cells_before = 0;  // That a placed session ran in its earlier jobs.
};

}  // namespace sandcell::runner
