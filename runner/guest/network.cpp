#include "runner/guest/network.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <cerrno>

namespace sandcell::guest {

os::Fd listen_on_loopback(std::uint16_t port) {
  auto listener = os::checked(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0),
                              "cannot make a socket for the proxy");
  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) < 0 ||
      listen(listener.get(), SOMAXCONN) < 0) {
    os::throw_errno("cannot listen for the proxy");
  }
  return listener;
}

wire::Packet make_socket(const wire::MakeSocket& request) {
  const os::Fd made(socket(static_cast<int>(request.family),
                           static_cast<int>(request.type) | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!made) return wire::Packet(wire::SocketMade{static_cast<std::uint32_t>(errno)});
  return wire::Packet(wire::SocketMade{}, {made.get()});
}

}  // namespace sandcell::guest
