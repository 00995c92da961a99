#pragma once

#include <optional>
#include <string>
#include <vector>

#include "policy/launch_context.hpp"
#include "proxy/destination.hpp"

namespace sandcell::proxy {

struct Upstream {
  Destination address;
  bool tls = false;
  std::string authorization;  // For Proxy-Authorization. May be empty.
};

// The proxies that the launch environment names, and its exceptions.
class Upstreams {
 public:
  Upstreams() = default;

  // Throws std::runtime_error for a variable that it cannot use, without repeating its value.
  explicit Upstreams(const policy::Environment& launch);

  // Null to dial directly.
  const Upstream* choose(const Destination& destination, bool plain_http) const;

 private:
  std::optional<Upstream> for_http_;
  std::optional<Upstream> for_tunnels_;
  std::vector<std::string> no_proxy_;
};

}  // namespace sandcell::proxy
