#pragma once

#include <cstdint>

#include "policy/policy.hpp"

namespace sandcell::runner {

bool has_proxy(const policy::Policy& policy);

// Where the proxy listens on the sandbox's own 127.0.0.1.
std::uint16_t proxy_port(const policy::Policy& policy);

// Replaces every proxy variable, since those of the launch may hold a password.
void announce_proxy(const policy::Policy& policy, policy::Environment& environment);

}  // namespace sandcell::runner
