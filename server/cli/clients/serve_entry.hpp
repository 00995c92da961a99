#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "server/cli/clients/client.hpp"
#include "server/cli/command_line.hpp"

namespace sandcell::server::clients {

// The options for `serve` that the user gave, before and after "--".
std::vector<std::string> chosen_options(const ConfigureClient& command,
                                        const policy::ConfigSources& sources);

// An entry that starts `program`.
// Throws std::exception unless the server would start with these options.
ProposedEntry make_serve_entry(const Client& client, const Scope& scope,
                               const ConfigureClient& command,
                               const std::vector<std::string>& options,
                               const std::filesystem::path& program);

}  // namespace sandcell::server::clients
