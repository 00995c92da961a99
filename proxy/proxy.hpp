#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "os/fd.hpp"
#include "os/loop/task.hpp"
#include "policy/explanation.hpp"
#include "policy/policy.hpp"

namespace sandcell::net {
class Acceptor;
}

namespace sandcell::proxy {

// For one sandbox, so that it cannot starve the others.
struct Bounds {
  std::size_t connections = 1024;
  std::chrono::milliseconds request_time = std::chrono::seconds(60);  // To send a request's head.
  std::chrono::milliseconds dial_time = std::chrono::seconds(10);     // For each address.
  std::chrono::milliseconds idle_time = std::chrono::minutes(15);
  // Once the client has finished writing, which is also how it looks when it has left.
  std::chrono::milliseconds half_closed_idle_time = std::chrono::seconds(30);
};

// What the proxy needs from its sandbox. Neither is called once the proxy is destroyed.
struct Hooks {
  std::function<void(const policy::Explanation&)> refused;
  // An unbound IPv4 datagram socket in the sandbox's network namespace.
  std::function<os::Task<os::Fd>()> make_udp_socket;
};

class Gate;

// One sandbox's way out: HTTP, CONNECT and SOCKS5, all on one listener. Destroying it ends every
// connection.
class Proxy {
 public:
  // Throws std::exception if a credential or an upstream proxy cannot be used.
  Proxy(std::shared_ptr<const policy::Policy> policy, const policy::Environment& launch,
        Hooks hooks, Bounds bounds = {});
  Proxy(const Proxy&) = delete;
  Proxy& operator=(const Proxy&) = delete;
  ~Proxy();

  // What the sandbox must trust, as PEM. Empty unless a host has HTTP rules or a credential.
  std::string authority_certificate() const;

  void serve(os::Fd listener);

 private:
  std::shared_ptr<Gate> gate_;
  std::unique_ptr<net::Acceptor> acceptor_;
};

}  // namespace sandcell::proxy
