#pragma once

#include <string>
#include <vector>

#include "policy/policy.hpp"
#include "protocol/tool.hpp"
#include "server/launch.hpp"
#include "server/tools/permissions.hpp"

// All that the far side of a placement is told, in place of a configuration of its own. It holds
// secrets, so it travels on stdin.
namespace sandcell::server {

// On the gateway. `policy` is what the session would run under there.
// Throws std::runtime_error if a credential cannot be read.
protocol::Json make_assignment(const Launch& launch, const policy::Policy& policy,
                               const Permissions& client);

// On the far side. Throws std::exception, for the model, if it cannot be followed there.
Launch launch_from(const protocol::Json& assignment);

// Where each rule was written, such as "config.yaml:3", in an order that both sides agree on.
std::vector<std::string*> rule_sources(policy::Settings& settings);

}  // namespace sandcell::server
