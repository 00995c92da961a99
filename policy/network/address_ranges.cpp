#include "policy/network/address_ranges.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace sandcell::policy {
namespace {

using Bytes = std::array<std::uint8_t, 16>;  // IPv4 takes the first four.

struct Range {
  Bytes start;
  std::size_t bits;

  bool holds(const Bytes& address) const {
    for (std::size_t bit = 0; bit < bits; ++bit) {
      if (((address.at(bit / 8) ^ start.at(bit / 8)) & (0x80U >> bit % 8)) != 0) return false;
    }
    return true;
  }
};

constexpr auto local_ipv4 = std::to_array<Range>({
    {{0}, 8},              // This network.
    {{10}, 8},             // Private.
    {{100, 64}, 10},       // Carrier-grade NAT.
    {{127}, 8},            // Loopback.
    {{169, 254}, 16},      // Link-local, where clouds serve an instance's credentials.
    {{172, 16}, 12},       // Private.
    {{192, 0, 0}, 24},     // Protocol assignments.
    {{192, 0, 2}, 24},     // Documentation.
    {{192, 88, 99}, 24},   // 6to4 relays.
    {{192, 168}, 16},      // Private.
    {{198, 18}, 15},       // Benchmarks.
    {{198, 51, 100}, 24},  // Documentation.
    {{203, 0, 113}, 24},   // Documentation.
    {{224}, 3},            // Multicast, reserved and broadcast.
});

// Loopback, unique local, link-local and multicast addresses all lie outside this.
constexpr Range global_ipv6{{0x20}, 3};
constexpr auto reserved_ipv6 = std::to_array<Range>({
    {{0x20, 0x01}, 23},              // Protocol assignments, Teredo among them.
    {{0x20, 0x01, 0x0d, 0xb8}, 32},  // Documentation.
    {{0x3f, 0xff}, 20},              // Documentation.
});

constexpr Range compatible{{}, 96};
constexpr Range nat64{{0x00, 0x64, 0xff, 0x9b}, 96};
constexpr Range six_to_four{{0x20, 0x02}, 16};

Bytes bytes_of(const Host& address) {
  Bytes bytes{};
  const int family = address.kind() == Host::Kind::ipv4 ? AF_INET : AF_INET6;
  ::inet_pton(family, address.text().c_str(), bytes.data());
  return bytes;
}

std::string ipv4_at(const Bytes& bytes, std::size_t offset) {
  std::array<char, INET_ADDRSTRLEN> text{};
  return ::inet_ntop(AF_INET, &bytes.at(offset), text.data(), text.size());
}

std::string final_text(const Host& host) {
  if (host.text() == "0.0.0.0") return "127.0.0.1";
  if (host.text() == "::" || host.text() == "::1") return "::1";
  if (host.kind() != Host::Kind::ipv6) return host.text();
  const Bytes bytes = bytes_of(host);
  if (compatible.holds(bytes) || nat64.holds(bytes)) return ipv4_at(bytes, 12);
  return six_to_four.holds(bytes) ? ipv4_at(bytes, 2) : host.text();
}

}  // namespace

Host final_destination(const Host& host) { return Host::parse(final_text(host)).value_or(host); }

bool is_local_address(const Host& host) {
  if (host.kind() == Host::Kind::name) return false;
  const Host address = final_destination(host);
  const Bytes bytes = bytes_of(address);
  const auto holds = [&](const Range& range) { return range.holds(bytes); };
  if (address.kind() == Host::Kind::ipv4) return std::ranges::any_of(local_ipv4, holds);
  return !holds(global_ipv6) || std::ranges::any_of(reserved_ipv6, holds);
}

bool is_loopback(const Host& host) {
  if (host.kind() == Host::Kind::ipv4) return host.text().starts_with("127.");
  return host.text() == "::1" || host.text() == "localhost";
}

}  // namespace sandcell::policy
