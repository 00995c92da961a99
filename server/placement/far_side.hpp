#pragma once

#include <string>

namespace sandcell::server {

// `serve --for-gateway`: one session on stdio, under the settings that the gateway sends. Throws
// std::runtime_error if the gateway is another version of sandcell.
// `probe_sandbox` finds out first whether one can start here, as `if_unavailable: warn` needs.
void serve_gateway(const std::string& gateway_version, bool probe_sandbox);

}  // namespace sandcell::server
