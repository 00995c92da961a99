#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "os/loop/condition.hpp"
#include "os/loop/task.hpp"
#include "protocol/tool.hpp"

namespace sandcell::server {

// The tools of one connection: all that a transport knows of the product.
class Toolbox {
 public:
  virtual ~Toolbox() = default;

  virtual protocol::ServerDescription describe() const = 0;
  virtual std::vector<protocol::ToolDefinition> list() const = 0;
  virtual bool has(std::string_view name) const = 0;

  // Calls must be started in the order of their arrival, cancelled ones too.
  virtual os::Task<protocol::ToolResult> call(protocol::ToolCall call,
                                              std::shared_ptr<os::Cancellation> cancellation) = 0;

  // Whether the connection's session without a name exists, and whether it runs a cell.
  virtual bool has_session() const { return false; }
  virtual bool busy() const { return false; }

  // The client may be gone for good, so its own session can make room for another.
  virtual void set_aside() {}

  // Ends the connection's sessions, which makes every waiting call return.
  virtual void close() = 0;
};

}  // namespace sandcell::server
