#pragma once

#include <optional>
#include <string>

#include "policy/config/configuration.hpp"
#include "policy/launch_context.hpp"

namespace sandcell::policy {

// If the project file asks for something that the user has not consented to: what that is, and the
// command that gives consent.
std::optional<std::string> missing_trust(const Configuration& configuration, bool require_trust,
                                         const LaunchContext& context);

}  // namespace sandcell::policy
