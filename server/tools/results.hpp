#pragma once

#include <string>

#include "protocol/tool.hpp"
#include "runner/output/outcome.hpp"

namespace sandcell::server {

// Joins neighbouring text, and gives each notice a line of its own in square brackets.
protocol::ToolResult to_result(runner::Outcome outcome);

protocol::ToolResult error_result(std::string message);

}  // namespace sandcell::server
