#pragma once

#include <optional>

#include "net/http_message.hpp"
#include "proxy/gate.hpp"

namespace sandcell::proxy {

// The far end of a tunnel that the proxy reads.
struct Inspected {
  Destination destination;
  bool tls = false;
};

// Finds where a request goes, and checks it against the policy. Then rewrites its headers for the
// next hop, with any credential. Throws Refused or net::BadMessage.
Url admit_request(Gate& gate, net::Head& request, const std::optional<Inspected>& tunnel);

// Replaces the headers that describe one hop, framing included, with the proxy's own.
void rewrite_hop_headers(net::Head& head, bool chunked);

}  // namespace sandcell::proxy
