#pragma once

#include <exception>
#include <string>

// The proxy's own answers. Each is the last on its connection.
namespace sandcell::proxy {

std::string refusal_response(const std::exception& refusal);

// Says that it comes from the proxy, so that nobody blames the server.
std::string failure_response(int status, const std::exception& failure);

}  // namespace sandcell::proxy
