#pragma once

#include <memory>

#include "server/launch.hpp"
#include "server/transport/http/options.hpp"

namespace sandcell::server {

// Serves Streamable HTTP and HTTP+SSE. Runs the event loop, and returns after SIGTERM or SIGINT,
// once waiting calls are answered and every tenant is closed. Throws if it cannot start.
void serve_http(const HttpOptions& options, const std::shared_ptr<const Launch>& launch);

}  // namespace sandcell::server
