#pragma once

#include "policy/requirements.hpp"
#include "protocol/tool.hpp"

// The `requirements` argument of `send`.
namespace sandcell::server {

protocol::Json requirements_schema();

// Nothing if it asks for nothing. Throws std::exception with a message for the model.
std::optional<policy::RequirementsRequest> parse_requirements(const protocol::Json& value);

// The argument that gives this request.
protocol::Json to_json(const policy::RequirementsRequest& request);

}  // namespace sandcell::server
