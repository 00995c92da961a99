#pragma once

#include <memory>
#include <vector>

#include "server/launch.hpp"
#include "server/tools/tool.hpp"

namespace sandcell::server {

// One tenant's tools that get a fresh sandbox for each call: the five built-in ones if
// Launch::per_call_tools is set, and the custom ones.
class PerCallTools {
 public:
  explicit PerCallTools(const std::shared_ptr<const Launch>& launch);

  const std::vector<std::shared_ptr<Tool>>& all() const { return tools_; }

  // Ends every call and any spare sandbox, for good.
  void close();

 private:
  std::vector<std::shared_ptr<Tool>> tools_;
};

}  // namespace sandcell::server
