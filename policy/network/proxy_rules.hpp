#pragma once

#include <cstdint>
#include <string_view>

#include "policy/explanation.hpp"
#include "policy/network/url_path.hpp"

// What the proxy asks once explain_connection() has allowed a host.
namespace sandcell::policy {

// Whether `name` may be dialled at `address`, which a lookup gave for it.
Explanation explain_address(const Policy& policy, const Host& name, const Host& address);

enum class Tunnel { connect, socks_tcp, socks_udp };

// Whether the proxy's mode offers this kind of tunnel to the host.
Explanation explain_tunnel(const Policy& policy, const Host& host, Tunnel tunnel);

bool has_http_rules(const Policy& policy, const Host& host);

// Whether the host has HTTP rules or a credential, so that every request to it must be read.
bool is_inspected(const Policy& policy, const Host& host);

// Whether the mode and the host's HTTP rules allow the request. Never repeats the query.
Explanation explain_request(const Policy& policy, const Host& host, std::string_view method,
                            std::string_view target);

// Whether the credential goes with a request to this host and port.
bool carries(const CredentialSetting& credential, const Host& host, std::uint16_t port, bool tls);

}  // namespace sandcell::policy
