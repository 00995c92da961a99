#include "net/openssl.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <cstring>
#include <stdexcept>

namespace sandcell::net {

void FreeOpenSsl::operator()(BIO* object) const { BIO_free(object); }
void FreeOpenSsl::operator()(EVP_PKEY* object) const { EVP_PKEY_free(object); }
void FreeOpenSsl::operator()(SSL* object) const { SSL_free(object); }
void FreeOpenSsl::operator()(SSL_CTX* object) const { SSL_CTX_free(object); }
void FreeOpenSsl::operator()(X509* object) const { X509_free(object); }

std::string openssl_reason() {
  const unsigned long code = ERR_get_error();
  ERR_clear_error();
  const char* reason =
      ERR_SYSTEM_ERROR(code) ? std::strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
  return reason == nullptr ? "unknown error" : reason;
}

void require(bool succeeded, const std::string& what) {
  if (!succeeded) throw std::runtime_error(what + ": " + openssl_reason());
}

std::string take_bytes(BIO* memory) {
  std::string bytes(BIO_ctrl_pending(memory), '\0');
  if (!bytes.empty()) BIO_read(memory, bytes.data(), static_cast<int>(bytes.size()));
  return bytes;
}

}  // namespace sandcell::net
