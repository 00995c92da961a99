#pragma once

#include <string>

#include "server/cli/clients/client.hpp"

namespace sandcell::server::clients {

// An entry for the server at `url`, which is not contacted. A URL without a path gets /mcp.
// Throws std::runtime_error, which does not repeat the URL, as that may hold a secret.
ProposedEntry make_remote_entry(const Scope& scope, const std::string& url, bool approve);

}  // namespace sandcell::server::clients
