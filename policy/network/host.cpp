#include "policy/network/host.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

namespace sandcell::policy {
namespace {

constexpr std::size_t longest_label = 63;

bool has_only(std::string_view text, std::string_view allowed) {
  return text.find_first_not_of(allowed) == std::string_view::npos;
}

std::string print_address(int family, const void* address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  return ::inet_ntop(family, address, text.data(), text.size());
}

bool has_valid_labels(std::string_view name) {
  for (std::size_t start = 0; start <= name.size();) {
    const std::size_t end = std::min(name.find('.', start), name.size());
    if (end == start || end - start > longest_label) return false;
    start = end + 1;
  }
  return true;
}

// Such a name is an address to one resolver and a name to the next.
bool ends_in_a_number(std::string_view name) {
  const std::string_view last = name.substr(name.rfind('.') + 1);
  return has_only(last, "0123456789") ||
         (last.starts_with("0x") && has_only(last.substr(2), "0123456789abcdef"));
}

}  // namespace

std::string fold_host_name(std::string_view text) {
  std::string name(text.substr(0, text.find_last_not_of('.') + 1));
  for (char& letter : name) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return name;
}

std::optional<Host> Host::parse(std::string_view text) {
  if (text.starts_with('[') && text.ends_with(']')) {
    return parse_ipv6(text.substr(1, text.size() - 2));
  }
  if (text.find(':') != std::string_view::npos) return parse_ipv6(text);

  std::string name = fold_host_name(text);
  // This comes first, because inet_aton ignores whatever follows a space or a NUL.
  if (name.size() > longest || !has_only(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.")) {
    return std::nullopt;
  }
  if (in_addr address{}; ::inet_aton(name.c_str(), &address) != 0) {
    return Host(Kind::ipv4, print_address(AF_INET, &address));
  }
  if (!has_valid_labels(name) || ends_in_a_number(name)) return std::nullopt;
  return Host(Kind::name, std::move(name));
}

std::optional<Host> Host::parse_ipv6(std::string_view text) {
  in6_addr address{};
  if (!has_only(text, "0123456789abcdefABCDEF:.") ||
      ::inet_pton(AF_INET6, std::string(text).c_str(), &address) != 1) {
    return std::nullopt;
  }
  if (IN6_IS_ADDR_V4MAPPED(&address)) {
    return Host(Kind::ipv4, print_address(AF_INET, &address.s6_addr[12]));
  }
  return Host(Kind::ipv6, print_address(AF_INET6, &address));
}

}  // namespace sandcell::policy
