#pragma once

#include <array>

namespace sandcell::net {

// Where Debian, Fedora, openSUSE and Arch keep the certificates that they trust.
inline constexpr std::array system_bundles{"/etc/ssl/certs/ca-certificates.crt",
                                           "/etc/pki/tls/certs/ca-bundle.crt",
                                           "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"};

}  // namespace sandcell::net
