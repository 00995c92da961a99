#pragma once

#include <memory>

#include "server/tools/toolbox.hpp"
#include "server/transport/stdout_sink.hpp"

namespace sandcell::server {

// Serves one client on stdin and stdout. Runs the event loop, and returns once stdin has closed,
// stdout has broken, or SIGTERM, SIGINT or SIGHUP has come. The toolbox is closed by then.
void serve_stdio(std::shared_ptr<Toolbox> toolbox,
                 std::shared_ptr<StdoutSink> output = std::make_shared<StdoutSink>());

}  // namespace sandcell::server
