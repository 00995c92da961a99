#pragma once

#include "policy/network/proxy_rules.hpp"
#include "proxy/link.hpp"

namespace sandcell::proxy {

// Serves proxy requests until the connection ends. Each one is checked by itself.
os::Task<> serve_http(Link& link);

// A tunnel has two steps, and the client is told in between. The first throws Refused or
// net::Broken. To a host with HTTP rules or a credential, a tunnel carries only checked requests.
os::Task<> open_tunnel(Link& link, Destination destination, policy::Tunnel kind);
os::Task<> run_tunnel(Link& link, Destination destination);

}  // namespace sandcell::proxy
