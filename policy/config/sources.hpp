#pragma once

#include <optional>
#include <string>
#include <vector>

namespace sandcell::policy {

// The command-line options that say where settings come from.
struct ConfigSources {
  std::vector<std::string> implied;   // KEY=VALUE that a mode of the server implies. Lowest of all.
  std::vector<std::string> defaults;  // --default-config KEY=VALUE
  std::vector<std::string> overrides;  // -c KEY=VALUE
  std::optional<std::string> file;     // --config-file
  bool no_global = false;              // --no-config sets both of these.
  bool no_project = false;
  std::vector<std::string> writable_roots;
  bool no_sandbox = false;
  bool require_trust = false;
};

}  // namespace sandcell::policy
