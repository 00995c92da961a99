#pragma once

#include "runner/guest/confine/listed_sockets.hpp"
#include "runner/wire/messages.hpp"

namespace sandcell::guest {

// Keeps the host's Unix sockets out of reach where Landlock cannot. From now on, every connect() of
// this thread and of all that it starts is handed to a background thread, which copies the address,
// checks the copy and makes the call itself. The caller's own call never goes ahead, so changing
// the address or the descriptor after the check gains nothing.
//
// A Unix datagram socket can name a new peer in every message, so there are none: socket() refuses,
// and socketpair() gives a SOCK_SEQPACKET pair, which keeps message boundaries too.
void start_socket_broker(const wire::Confinement& confinement, ListedSockets listed);

}  // namespace sandcell::guest
