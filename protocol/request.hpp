#pragma once

#include <string_view>

#include "protocol/message.hpp"

namespace sandcell::protocol {

// The MCP meaning of a sound JSON-RPC request: a Request, or an Invalid. `params` is an object.
Message parse_request(Id id, std::string_view method, Json params);

Label label_of(const Json& message);

Error unsupported_version(std::string_view requested);

// The start of a client's text, short enough to repeat in an error.
std::string excerpt(std::string_view text);

}  // namespace sandcell::protocol
