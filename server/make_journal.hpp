#pragma once

#include <memory>
#include <string>

#include "policy/policy.hpp"
#include "recording/sink.hpp"
#include "server/launch.hpp"

namespace sandcell::server {

// For a new session under `policy`, whose name may be empty. Null if recording is off.
std::unique_ptr<recording::Sink> make_journal(const Launch& launch, const policy::Policy& policy,
                                              const std::string& session,
                                              const policy::Placement& placement);

}  // namespace sandcell::server
