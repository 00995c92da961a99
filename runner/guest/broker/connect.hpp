#pragma once

#include "runner/guest/broker/own_sockets.hpp"
#include "runner/guest/broker/trapped_call.hpp"
#include "runner/guest/confine/listed_sockets.hpp"

namespace sandcell::guest {

// Carries out a trapped connect(), unless it is for a host's Unix socket that is not listed.
// Throws std::system_error with the caller's errno.
void connect_for(const TrappedCall& call, const OwnSockets& own, const ListedSockets& listed);

}  // namespace sandcell::guest
