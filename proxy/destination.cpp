#include "proxy/destination.hpp"

#include <algorithm>
#include <charconv>

#include "net/address.hpp"
#include "net/http_message.hpp"

namespace sandcell::proxy {

std::string Destination::authority() const { return net::authority_of(host.text(), port); }

std::optional<Destination> parse_authority(std::string_view text, std::uint16_t default_port) {
  std::uint16_t port = default_port;
  const std::size_t colon = text.find(':', text.starts_with('[') ? text.find(']') : 0);
  if (colon != std::string_view::npos) {
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data() + colon + 1, end, port);
    if (error != std::errc() || stop != end) return std::nullopt;
  }
  auto host = policy::Host::parse(text.substr(0, colon));
  if (!host || port == 0) return std::nullopt;
  return Destination{std::move(*host), port};
}

std::optional<Url> parse_url(std::string_view text) {
  const std::size_t separator = text.find("://");
  const std::string_view scheme = text.substr(0, separator);
  const bool tls = net::equal_ignoring_case(scheme, "https");
  if (separator == std::string_view::npos || !(tls || net::equal_ignoring_case(scheme, "http"))) {
    return std::nullopt;
  }
  text = text.substr(0, text.find('#')).substr(separator + 3);
  std::string_view authority = text.substr(0, text.find_first_of("/?"));
  std::string target(text.substr(authority.size()));
  if (!target.starts_with('/')) target.insert(0, "/");

  std::string user_info;
  if (const std::size_t at = authority.rfind('@'); at != std::string_view::npos) {
    user_info = authority.substr(0, at);
    authority.remove_prefix(at + 1);
  }
  auto destination = parse_authority(authority, tls ? 443 : 80);
  if (!destination) return std::nullopt;
  return Url{tls, std::move(user_info), std::move(*destination), std::move(target)};
}

}  // namespace sandcell::proxy
