#pragma once

#include <cstdint>

#include "os/fd.hpp"
#include "runner/wire/channel.hpp"

// Sockets that the server uses, and that only the guest can make in the sandbox's network.
namespace sandcell::guest {

os::Fd listen_on_loopback(std::uint16_t port);

// The answer, with the socket.
wire::Packet make_socket(const wire::MakeSocket& request);

}  // namespace sandcell::guest
