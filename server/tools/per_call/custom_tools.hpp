#pragma once

#include <memory>
#include <vector>

#include "server/launch.hpp"
#include "server/tools/tool.hpp"

namespace sandcell::server {

// One tenant's tools from `custom_tools`, in the order of the configuration.
std::vector<std::shared_ptr<Tool>> make_custom_tools(const std::shared_ptr<const Launch>& launch);

}  // namespace sandcell::server
