#include "server/transport/http/access/site.hpp"

#include <arpa/inet.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>

#include "policy/config/wording.hpp"
#include "server/transport/http/access/tls_identity.hpp"

namespace sandcell::server {
namespace {

constexpr auto npos = std::string_view::npos;

// An Origin, a Host, or a pattern for either. Parts that were left out are empty.
struct Place {
  std::string scheme;
  std::string host;
  std::string port;
};

std::optional<Place> parse_place(std::string_view written) {
  std::string text = policy::lower_case(written);
  if (text.ends_with('/')) text.pop_back();
  Place place;
  if (const std::size_t end = text.find("://"); end != npos) {
    place.scheme = text.substr(0, end);
    text.erase(0, end + 3);
  }
  if (const std::size_t colon = text.rfind(':'); colon != npos && !text.ends_with(']')) {
    place.port = text.substr(colon + 1);
    text.erase(colon);
  }
  const bool bracketed = text.starts_with('[') && text.ends_with(']');
  place.host = bracketed ? text.substr(1, text.size() - 2) : text;
  if (place.host.ends_with('.') && !bracketed) place.host.pop_back();
  const char* const letters =
      bracketed ? "0123456789abcdef:." : "0123456789abcdefghijklmnopqrstuvwxyz-._*";
  if (place.host.empty() || place.host.find_first_not_of(letters) != npos ||
      place.port.find_first_not_of("0123456789") != npos) {
    return std::nullopt;
  }
  if (place.port.empty() && place.scheme == "http") place.port = "80";
  if (place.port.empty() && place.scheme == "https") place.port = "443";
  return place;
}

bool is_address(const std::string& host) {
  in6_addr room{};
  return ::inet_pton(AF_INET, host.c_str(), &room) == 1 ||
         ::inet_pton(AF_INET6, host.c_str(), &room) == 1;
}

bool matches(const Place& pattern, const Place& place) {
  const bool wild = pattern.host == "*" || pattern.host.starts_with("*.");
  return (wild ? place.host.ends_with(pattern.host.substr(1)) : place.host == pattern.host) &&
         (pattern.scheme.empty() || place.scheme.empty() || pattern.scheme == place.scheme) &&
         (pattern.port.empty() || place.port.empty() || pattern.port == place.port);
}

bool is_listed(const std::vector<std::string>& patterns, const Place& place) {
  return std::ranges::any_of(patterns, [&](const std::string& written) {
    const auto pattern = parse_place(written);
    return pattern && matches(*pattern, place);
  });
}

// The port is not compared with ours: tunnels, containers and proxies all change it.
bool accepts_host(const Site& site, const Place& host) {
  return host.scheme.empty() &&
         (is_loopback(host.host) || (site.any_address && is_address(host.host)) ||
          is_listed(site.hosts, host));
}

// An address is not enough here: anybody can serve a page from their own.
bool accepts_origin(const Site& site, const Place& origin) {
  return !origin.scheme.empty() && (is_loopback(origin.host) || is_listed(site.origins, origin));
}

std::string refusal(const char* header, std::string_view value, const char* setting) {
  std::string shown(value.substr(0, 255));
  std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return std::string("The ") + header + " \"" + shown +
         "\" is not allowed. If it should be, add it to " + setting + ".";
}

std::string machine_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  return ::gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "";
}

}  // namespace

bool is_loopback(const std::string& host) {
  if (in6_addr address{}; ::inet_pton(AF_INET6, host.c_str(), &address) == 1)
    return IN6_IS_ADDR_LOOPBACK(&address);
  return host == "localhost" || (host.starts_with("127.") && is_address(host));
}

Site make_site(const HttpOptions& options, const policy::ServerSettings& settings,
               const SSL_CTX* identity) {
  Site site{settings.allowed_hosts, settings.allowed_origins, !is_loopback(options.host)};
  if (site.any_address) site.hosts.insert(site.hosts.end(), {options.host, machine_name()});
  if (identity != nullptr) {
    for (std::string& name : certified_names(*identity)) site.hosts.push_back(std::move(name));
  }
  return site;
}

std::optional<std::string> site_refusal(const Site& site, std::string_view host,
                                        std::string_view origin) {
  // A browser always sends Host, so a request without one is not from a page.
  if (const auto place = parse_place(host); !host.empty() && !(place && accepts_host(site, *place)))
    return refusal("Host", host, "server.allowed_hosts");
  if (origin.empty()) return std::nullopt;
  if (const auto place = parse_place(origin); place && accepts_origin(site, *place))
    return std::nullopt;
  return refusal("Origin", origin, "server.allowed_origins");
}

}  // namespace sandcell::server
