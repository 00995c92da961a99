#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "policy/launch_context.hpp"

namespace sandcell::server {

struct Registration {
  std::string client;  // "claude" or "codex", as configure-client takes it.
  std::filesystem::path file;
  bool project = false;  // The file may have come with a clone: do not run its command.
  std::string command;   // Empty if there is a problem, or if the entry has a URL instead.
  std::vector<std::string> arguments;
  bool lacks_token = false;  // The entry names SANDCELL_TOKEN, which is not set.
  std::string problem;       // Why the file or the entry cannot be read.
};

// The user's registrations of sandcell, and those of the project in `context.directory`.
// A file that is absent, or that parses and has no such entry, is left out.
std::vector<Registration> find_registrations(const policy::LaunchContext& context);

}  // namespace sandcell::server
