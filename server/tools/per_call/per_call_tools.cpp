#include "server/tools/per_call/per_call_tools.hpp"

#include "server/tools/per_call/builtin_tools.hpp"
#include "server/tools/per_call/custom_tools.hpp"

namespace sandcell::server {

PerCallTools::PerCallTools(const std::shared_ptr<const Launch>& launch) {
  if (launch->per_call_tools) {
    for (const auto family : {code_tools, file_tools}) {
      for (ToolRecipe& recipe : family(*launch))
        tools_.push_back(make_sandboxed_tool(launch, std::move(recipe)));
    }
  }
  for (auto& tool : make_custom_tools(launch)) tools_.push_back(std::move(tool));
}

void PerCallTools::close() {
  for (const auto& tool : tools_) tool->close();
}

}  // namespace sandcell::server
