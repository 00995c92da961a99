#pragma once

#include <string>
#include <vector>

#include "policy/launch_context.hpp"
#include "policy/paths.hpp"
#include "policy/sandbox_settings.hpp"

namespace sandcell::policy {

// A path from the settings, and where it leads on this machine.
struct NamedPath {
  PathSetting setting;
  ResolvedPath resolved;
  Rank rank = Rank::configured;  // Built in for a temporary directory.
};

// Whether the launch directory is the home directory or above it, and so no project.
bool holds_home(const LaunchContext& context);

// Expands only "~". Throws std::runtime_error if there is no home.
std::string expand_home(const PathSetting& setting, const LaunchContext& context);

// Expands "~" and relative paths. Throws std::runtime_error if the text names no path.
NamedPath locate(const PathSetting& setting, const LaunchContext& context);

// Every place that the profile, the read_write list and the tempdir mode ask to write.
std::vector<NamedPath> requested_writes(const SandboxSettings& settings,
                                        const LaunchContext& context,
                                        std::vector<std::string>& warnings);

// Starts a message about an entry: its source, and the path in quotes.
std::string describe(const PathSetting& setting);

// The warning for a grant that is left out.
std::string skipped(const PathSetting& setting, const std::string& reason);

}  // namespace sandcell::policy
