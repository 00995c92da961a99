#pragma once

#include <filesystem>
#include <optional>

#include "policy/config/node.hpp"
#include "policy/config/sources.hpp"
#include "policy/launch_context.hpp"
#include "policy/settings.hpp"

namespace sandcell::policy {

// What the file in the launch directory contributes, for deciding whether it needs consent.
struct ProjectLayer {
  std::filesystem::path path;   // Absolute.
  Node tree;                    // That file alone.
  Node tree_without;            // All the other layers and flags, merged.
  bool sandbox_enabled = true;  // Not in any tree, since no YAML key turns the sandbox off.

  // The settings as they would be without the file. Throws ConfigError.
  Settings settings_without() const;
};

// Trees hold only what was written. Each value has the kind that its key asks for, so a lone path
// has become a list of one.
struct Configuration {
  Settings settings;
  Node tree;                            // Every layer and flag, merged, less what null has cleared.
  std::optional<ProjectLayer> project;  // If a project file was read.
};

// Throws ConfigError.
Configuration load_configuration(const ConfigSources& sources, const LaunchContext& context);

// Where the files are looked for; neither need exist. Without a home there is no global file.
std::optional<std::filesystem::path> global_config_file(const LaunchContext& context);
std::filesystem::path project_config_file(const std::filesystem::path& directory);

}  // namespace sandcell::policy
