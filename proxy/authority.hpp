#pragma once

#include <map>
#include <string>

#include "net/openssl.hpp"
#include "policy/network/host.hpp"

namespace sandcell::proxy {

// A certificate authority whose key never leaves this process's memory.
class Authority {
 public:
  Authority();

  std::string certificate_pem() const;

  // A server context that passes for the host, valid until the next call.
  SSL_CTX* identity_for(const policy::Host& host);

 private:
  net::Owned<EVP_PKEY> key_;
  net::Owned<X509> certificate_;
  net::Owned<EVP_PKEY> server_key_;
  std::map<std::string, net::Owned<SSL_CTX>> identities_;
};

}  // namespace sandcell::proxy
