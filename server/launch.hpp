#pragma once

#include <memory>
#include <optional>
#include <string>

#include "policy/config/node.hpp"
#include "policy/config/sources.hpp"
#include "policy/launch_context.hpp"
#include "policy/settings.hpp"
#include "runner/interpreters.hpp"
#include "runner/session/session_setup.hpp"

namespace sandcell::server {

// What this process was started with. Nothing has been run to find it out.
struct Launch {
  policy::LaunchContext context;
  policy::Settings settings;
  runner::Interpreters interpreters;
  std::optional<std::string> refusal;  // Why no code may run, such as an untrusted project file.
  std::string unavailable;  // Why the sandbox was turned off under `if_unavailable: warn`.
  bool shared = false;      // It serves many agents over HTTP.
  bool per_call_tools = false;
  std::string token;  // Over HTTP: the name of the one that this copy serves.
  std::shared_ptr<const policy::Node> tree;  // The settings as written, for a placement.
};

// Reads the configuration. Throws std::exception if it is wrong.
Launch load_launch(const policy::ConfigSources& sources,
                   policy::LaunchContext context = policy::LaunchContext::capture());

runner::PackageCache cache_of(const Launch& launch);

// Resolves `sandbox` against the file system as it is now, and logs the warnings.
runner::SessionSetup make_setup(const Launch& launch, const policy::SandboxSettings& sandbox);

}  // namespace sandcell::server
