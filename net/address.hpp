#pragma once

#include <sys/socket.h>

#include <cstdint>
#include <string>
#include <vector>

#include "os/loop/task.hpp"

namespace sandcell::net {

// An IP address and a port.
struct Address {
  sockaddr_storage storage{};
  socklen_t length = sizeof(sockaddr_storage);

  // Throws std::invalid_argument unless `ip` is an IPv4 or IPv6 address in its usual form.
  static Address of(const std::string& ip, std::uint16_t port);
  static Address bound_to(int socket);

  const sockaddr* data() const { return reinterpret_cast<const sockaddr*>(&storage); }
  sockaddr* data() { return reinterpret_cast<sockaddr*>(&storage); }
  std::string ip() const;
  std::uint16_t port() const;
  std::string text() const;  // "127.0.0.1:80" or "[::1]:80".
};

// A host and a port as in a URL, with an IPv6 address in brackets.
std::string authority_of(const std::string& host, std::uint16_t port);

// Looks a name up on a thread of its own, so that a slow one holds up nothing else. Throws Broken
// if there is no answer within 30 seconds.
os::Task<std::vector<Address>> look_up(std::string name, std::uint16_t port);

// The same, blocking, for use before the loop runs. Empty if there is no answer.
std::vector<Address> look_up_now(const std::string& name, std::uint16_t port);

}  // namespace sandcell::net
