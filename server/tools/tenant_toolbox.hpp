#pragma once

#include <memory>
#include <optional>

#include "server/tools/tenant.hpp"

namespace sandcell::server {

// One connection's view of a tenant's tools. `own` is its session without a name, if it has one.
std::shared_ptr<Toolbox> make_toolbox(std::shared_ptr<Tenant> tenant,
                                      std::optional<SessionKey> own);

}  // namespace sandcell::server
