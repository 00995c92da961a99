#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "policy/network/host.hpp"

namespace sandcell::proxy {

struct Destination {
  policy::Host host;
  std::uint16_t port = 0;

  std::string authority() const;  // "example.com:443" or "[::1]:443".
  bool operator==(const Destination&) const = default;
};

// HOST[:PORT], with no user name. A default port of 0 means that one is required.
std::optional<Destination> parse_authority(std::string_view text, std::uint16_t default_port);

struct Url {
  bool tls = false;
  std::string user_info;
  Destination destination;
  std::string target;  // The path and query. Starts with "/".
};

// An http or https URL.
std::optional<Url> parse_url(std::string_view text);

}  // namespace sandcell::proxy
