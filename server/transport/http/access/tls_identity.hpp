#pragma once

#include <string>
#include <vector>

#include "net/openssl.hpp"
#include "server/transport/http/options.hpp"

namespace sandcell::server {

// Null without --tls-cert. Throws std::runtime_error, naming the flag and the file. Call it again
// on SIGHUP for a renewed certificate: open connections keep the old one alive.
net::Owned<SSL_CTX> load_tls_identity(const HttpOptions& options);

// The DNS names that its certificate is for.
std::vector<std::string> certified_names(const SSL_CTX& identity);

}  // namespace sandcell::server
