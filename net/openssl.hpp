#pragma once

#include <openssl/types.h>

#include <memory>
#include <string>

// Ownership and errors for OpenSSL's C interface.
namespace sandcell::net {

struct FreeOpenSsl {
  void operator()(BIO* object) const;
  void operator()(EVP_PKEY* object) const;
  void operator()(SSL* object) const;
  void operator()(SSL_CTX* object) const;
  void operator()(X509* object) const;
};

template <typename T>
using Owned = std::unique_ptr<T, FreeOpenSsl>;

// OpenSSL's reason for its last failure. Clears its queue of errors.
std::string openssl_reason();

// Throws std::runtime_error with `what` and that reason, unless `succeeded`.
void require(bool succeeded, const std::string& what);

// Empties a memory BIO.
std::string take_bytes(BIO* memory);

}  // namespace sandcell::net
