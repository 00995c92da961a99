#pragma once

#include "policy/settings.hpp"
#include "protocol/tool.hpp"

namespace sandcell::server {

// Throws policy::ConfigError unless every keyword can be enforced.
void check_input_schema(const policy::CustomTool& tool);

// What a client is told. The annotations follow from what the tool's sandbox allows.
protocol::ToolDefinition define_custom_tool(const policy::CustomTool& tool, bool sandboxed);

}  // namespace sandcell::server
