#pragma once

#include "server/launch.hpp"

namespace sandcell::server {

// Checks the custom tools' schemas, and puts their credentials and their code out of the reach of
// every other sandbox of this launch. Throws policy::ConfigError.
void guard_custom_tools(Launch& launch);

// The launch as one tool sees it: the only credentials in its environment are that tool's.
Launch launch_for_tool(Launch launch, const policy::CustomTool& tool);

// Whether code that ran as this tool could do more than read and write the workspace.
bool reaches_beyond_workspace(const policy::CustomTool& tool);

}  // namespace sandcell::server
