#pragma once

#include "proxy/link.hpp"

namespace sandcell::proxy {

// Serves one SOCKS5 request (RFC 1928): a TCP tunnel, or a UDP association.
os::Task<> serve_socks(Link& link);

}  // namespace sandcell::proxy
