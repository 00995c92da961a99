#include "proxy/no_proxy.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <charconv>

namespace sandcell::proxy {
namespace {

using policy::Host;

// An address as a "0" or "1" for each bit. Empty for a name.
std::string bits_of(const Host& host) {
  if (host.kind() == Host::Kind::name) return "";
  const bool is_ipv4 = host.kind() == Host::Kind::ipv4;
  std::array<unsigned char, sizeof(in6_addr)> bytes{};
  ::inet_pton(is_ipv4 ? AF_INET : AF_INET6, host.text().c_str(), bytes.data());
  std::string bits;
  for (const unsigned char byte : bytes) bits += std::bitset<8>(byte).to_string();
  return is_ipv4 ? bits.substr(0, 32) : bits;
}

bool is_in_block(const Host& host, std::string_view first, std::string_view prefix_length) {
  std::size_t length = 0;
  const char* const end = prefix_length.data() + prefix_length.size();
  const auto [stop, error] = std::from_chars(prefix_length.data(), end, length);
  const auto block = Host::parse(first);
  if (error != std::errc() || stop != end || !block || block->kind() != host.kind()) return false;
  const std::string bits = bits_of(host);
  return !bits.empty() && length <= bits.size() &&
         bits_of(*block).starts_with(bits.substr(0, length));
}

}  // namespace

std::vector<std::string> split_no_proxy(std::string_view list) {
  std::vector<std::string> entries;
  while (!list.empty()) {
    const std::string_view entry = list.substr(0, list.find_first_of(", \t\r\n"));
    if (!entry.empty()) entries.emplace_back(entry);
    list.remove_prefix(std::min(entry.size() + 1, list.size()));
  }
  return entries;
}

bool is_exempt(const Destination& destination, std::string_view entry) {
  const Host& host = destination.host;
  if (const std::size_t slash = entry.find('/'); slash != std::string_view::npos) {
    return is_in_block(host, entry.substr(0, slash), entry.substr(slash + 1));
  }
  if (Host::parse(entry) == host) return true;  // Only this finds IPv6 without brackets.

  if (entry.starts_with("*.")) entry.remove_prefix(1);
  if (entry.starts_with('.')) entry.remove_prefix(1);
  const auto named = parse_authority(entry, destination.port);
  if (!named || named->port != destination.port) return false;
  return named->host == host ||
         (host.kind() == Host::Kind::name && host.text().ends_with("." + named->host.text()));
}

}  // namespace sandcell::proxy
