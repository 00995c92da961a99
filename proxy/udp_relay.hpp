#pragma once

#include <list>
#include <optional>
#include <string>

#include "proxy/link.hpp"

namespace sandcell::proxy {

// One SOCKS5 UDP association. Its only queues are the kernel's: what does not fit is dropped.
class UdpRelay {
 public:
  // `socket` is unbound, and in the sandbox's network namespace. Throws std::system_error.
  UdpRelay(Link& link, os::Fd socket);
  UdpRelay(const UdpRelay&) = delete;
  UdpRelay& operator=(const UdpRelay&) = delete;
  ~UdpRelay();

  // Where the client sends its datagrams.
  Destination address() const;

  // Relays until stop(), which closes every socket at once.
  os::Task<> run();
  void stop();

 private:
  // A destination that has been decided. Its socket is connected, so only that peer can answer.
  struct Route {
    explicit Route(Destination destination) : peer(std::move(destination)) {}

    Destination peer;
    std::optional<os::Watch> socket;  // None if it was refused.
  };

  os::Task<> await_datagram();
  std::optional<std::string_view> receive_from_client();
  os::Task<> forward(Destination peer, std::string payload);
  os::Task<std::vector<net::Address>> admit(Destination peer);
  os::Task<> open_route(Destination peer);
  Route& add_route(Destination peer);
  void drop_oldest_route();
  const Route* use_route(const Destination& peer);
  void relay_answer(const Route& route);

  Link& link_;
  std::optional<os::Watch> inner_;  // None once stopped.
  os::Condition woken_;
  std::optional<net::Address> client_;  // Whoever sent first.
  std::list<Route> routes_;             // The last one used comes first.
};

}  // namespace sandcell::proxy
