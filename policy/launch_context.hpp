#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace sandcell::policy {

using Environment = std::map<std::string, std::string>;

// Where and how the server was started. Trusted, since it predates any sandboxed code.
struct LaunchContext {
  std::filesystem::path directory;  // Absolute, without links.
  Environment environment;
  std::optional<std::filesystem::path> home;  // $HOME, if that is absolute. Need not exist.

  static LaunchContext capture();

  // Holds tokens and recordings: $XDG_STATE_HOME/sandcell, or else ~/.local/state/sandcell.
  std::filesystem::path state_directory() const;

  // Holds every session's storage. It ignores the environment, so that each of a user's
  // servers hides the sessions of all the others.
  static std::filesystem::path private_root();
};

// The variable's value, or "" if it is not set.
std::string value_of(const Environment& environment, const std::string& name);

}  // namespace sandcell::policy
