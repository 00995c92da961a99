#pragma once

#include <memory>
#include <optional>

#include "server/tools/tenant.hpp"

namespace sandcell::server {

// Finds or starts the call's session at once, and returns the wait for its result. `own` is the
// connection's session, if there is a connection. Throws std::exception if nothing can run.
os::Task<protocol::ToolResult> call_send(const std::shared_ptr<Tenant>& tenant,
                                         const std::optional<SessionKey>& own,
                                         const Permissions& client, const protocol::ToolCall& call,
                                         std::shared_ptr<os::Cancellation> cancellation);

}  // namespace sandcell::server
