#pragma once

#include <string>

#include "protocol/tool.hpp"
#include "runner/session/session.hpp"
#include "server/launch.hpp"

namespace sandcell::server {

struct SendArguments {
  std::string session;    // Empty for the connection's own.
  std::string placement;  // Empty for the session's own, or else the first.
  bool close = false;     // Goes before the request, which then starts the session again.
  runner::Request request;
};

// Throws std::runtime_error with a message for the model. `schema` is the tool's input schema: what
// it does not offer is refused.
SendArguments parse_send_arguments(const protocol::Json& arguments, const protocol::Json& schema,
                                   const Launch& launch);

}  // namespace sandcell::server
