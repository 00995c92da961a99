#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <set>

#include "net/socket.hpp"
#include "runner/sandbox/network/inner_sockets.hpp"

namespace sandcell::runner {

// Carries connections from ports on the host's loopback to the same ports in a sandbox.
// Destroying it frees the ports and ends every connection.
class PublishedPorts {
 public:
  // Throws std::runtime_error, with the port and the fix, if one cannot be had.
  PublishedPorts(const std::set<std::uint16_t>& ports, std::shared_ptr<InnerSockets> sockets);
  PublishedPorts(const PublishedPorts&) = delete;
  PublishedPorts& operator=(const PublishedPorts&) = delete;
  ~PublishedPorts();

 private:
  struct Visit;

  void listen_at(const net::Address& address);
  void admit(os::Fd connection, std::uint16_t port);
  static os::Task<> carry(std::shared_ptr<Visit> visit, std::shared_ptr<InnerSockets> sockets);

  std::shared_ptr<InnerSockets> sockets_;
  std::list<net::Acceptor> acceptors_;
  std::vector<std::weak_ptr<Visit>> visits_;
};

}  // namespace sandcell::runner
