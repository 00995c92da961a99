#pragma once

#include <memory>

#include "os/loop/condition.hpp"
#include "os/loop/task.hpp"
#include "protocol/tool.hpp"
#include "server/tools/permissions.hpp"

namespace sandcell::server {

// A tool that keeps nothing between calls. All of a tenant's connections share one.
class Tool {
 public:
  virtual ~Tool() = default;

  virtual const protocol::ToolDefinition& definition() const = 0;

  // The call may do only what `client` allows too. An exception becomes an error result.
  virtual os::Task<protocol::ToolResult> call(protocol::Json arguments, Permissions client,
                                              std::shared_ptr<os::Cancellation> cancellation) = 0;

  // Ends every call and any spare sandbox, for good.
  virtual void close() = 0;
};

}  // namespace sandcell::server
