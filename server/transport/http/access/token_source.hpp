#pragma once

#include <vector>

#include "policy/launch_context.hpp"
#include "server/transport/http/access/token_file.hpp"
#include "server/transport/http/options.hpp"

namespace sandcell::server {

// From --token-file, or else SANDCELL_TOKEN, or else a file in the state directory that is made
// if it is missing. Throws std::exception.
std::vector<Token> load_tokens(const HttpOptions& options, const policy::LaunchContext& context);

}  // namespace sandcell::server
