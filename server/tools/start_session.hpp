#pragma once

#include <memory>
#include <string>

#include "server/tools/tenant.hpp"

namespace sandcell::server {

// The placement of that name; the first for "", or this machine if there is none. Throws
// std::runtime_error, for the model, if it is unknown or is known to lack the cell's language.
policy::Placement choose_placement(const Launch& launch, const std::string& name,
                                   const runner::Request& request);

// `name` is for the recording. Throws std::exception if the session cannot be made.
std::shared_ptr<runner::Session> start_session(const Tenant& tenant,
                                               const policy::Placement& placement,
                                               const std::string& name, const Permissions& client);

}  // namespace sandcell::server
