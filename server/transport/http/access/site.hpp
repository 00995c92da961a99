#pragma once

#include <openssl/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "policy/settings.hpp"
#include "server/transport/http/options.hpp"

// Keeps web pages from using the server through a visitor's browser: a page's own requests carry
// its Origin, and after DNS rebinding they carry its name as Host.
namespace sandcell::server {

// What is accepted besides loopback.
struct Site {
  std::vector<std::string> hosts;    // "name", "name:port", "*.name" or "*".
  std::vector<std::string> origins;  // "scheme://" and one of those, or "*".
  bool any_address = false;          // Any IP address as Host, since none can be rebound.
};

// Adds --host and the names in the certificate to the settings, and beyond loopback this machine's
// name and any IP address. `identity` is null without TLS.
Site make_site(const HttpOptions& options, const policy::ServerSettings& settings,
               const SSL_CTX* identity);

// Why a request with these headers gets a 403, naming the setting that would allow it. An absent
// header is passed as empty.
std::optional<std::string> site_refusal(const Site& site, std::string_view host,
                                        std::string_view origin);

// For a name or an address, without brackets or a port.
bool is_loopback(const std::string& host);

}  // namespace sandcell::server
