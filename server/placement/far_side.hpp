#pragma once

#include <string>

namespace sandcell::server {

// `serve --for-gateway`: one session on stdio, under the settings that the gateway sends. Throws
// std::runtime_error if the gateway is another version of sandcell.
// With a `probe_directory`, first tries a sandbox there, as `if_unavailable: warn` needs.
void serve_gateway(const std::string& gateway_version, const std::string& probe_directory);

}  // namespace sandcell::server
