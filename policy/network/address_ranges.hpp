#pragma once

#include "policy/network/host.hpp"

namespace sandcell::policy {

// Where a connection to `host` ends up: at the IPv4 address inside a compatible, NAT64 or 6to4
// one, and at loopback for an unspecified one. Any other host stands for itself.
Host final_destination(const Host& host);

// Whether it is an address outside the public internet: private, loopback, link-local, multicast,
// reserved and the like. False for a name.
bool is_local_address(const Host& host);

// Whether it is a loopback address, or the name localhost.
bool is_loopback(const Host& host);

}  // namespace sandcell::policy
