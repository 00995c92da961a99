#pragma once

#include <string>

#include "policy/policy.hpp"
#include "protocol/tool.hpp"
#include "server/launch.hpp"

// What a model reads about `send` before it calls it. Nothing is run to find it out.
namespace sandcell::server {

// `policy` is null while it is not known.
protocol::ToolDefinition define_send(const Launch& launch, const policy::Policy* policy);

std::string server_instructions(const Launch& launch);

}  // namespace sandcell::server
