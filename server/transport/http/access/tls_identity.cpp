#include "server/transport/http/access/tls_identity.hpp"

#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <unistd.h>

#include <memory>

#include "net/tls.hpp"
#include "os/fd.hpp"
#include "os/loop/log.hpp"

namespace sandcell::server {
namespace {

// OpenSSL would otherwise ask on the terminal, and stop the loop while it waits.
int no_passphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

// OpenSSL's own word for a missing file is "system lib".
std::string require_readable(const std::string& flag, const std::string& file) {
  std::string what = flag + " " + file;
  if (::access(file.c_str(), R_OK) != 0) os::throw_errno(what);
  return what;
}

}  // namespace

net::Owned<SSL_CTX> load_tls_identity(const HttpOptions& options) {
  if (!options.tls_certificate || !options.tls_key) return nullptr;
  const std::string certificate = require_readable("--tls-cert", *options.tls_certificate);
  const std::string key = require_readable("--tls-key", *options.tls_key);

  net::Owned<SSL_CTX> identity = net::make_server_context();
  SSL_CTX* const context = identity.get();
  SSL_CTX_set_default_passwd_cb(context, no_passphrase);
  // The key goes first, so that a mismatch is told apart from a file that holds no key.
  net::require(
      SSL_CTX_use_PrivateKey_file(context, options.tls_key->c_str(), SSL_FILETYPE_PEM) == 1,
      key + " is not a PEM private key without a passphrase");
  net::require(SSL_CTX_use_certificate_chain_file(context, options.tls_certificate->c_str()) == 1,
               certificate + " is not a usable PEM certificate chain");
  net::require(SSL_CTX_check_private_key(context) == 1, key + " is not the key of " + certificate);
  if (X509_cmp_current_time(X509_get0_notAfter(SSL_CTX_get0_certificate(context))) < 0)
    os::log_warning(certificate + " has expired, so clients will refuse it");
  return identity;
}

std::vector<std::string> certified_names(const SSL_CTX& identity) {
  const std::unique_ptr<GENERAL_NAMES, decltype(&GENERAL_NAMES_free)> entries(
      static_cast<GENERAL_NAMES*>(X509_get_ext_d2i(SSL_CTX_get0_certificate(&identity),
                                                   NID_subject_alt_name, nullptr, nullptr)),
      GENERAL_NAMES_free);
  std::vector<std::string> names;
  for (int i = 0; i < sk_GENERAL_NAME_num(entries.get()); ++i) {
    int type = 0;
    const void* value = GENERAL_NAME_get0_value(sk_GENERAL_NAME_value(entries.get(), i), &type);
    if (type != GEN_DNS) continue;
    const auto* name = static_cast<const ASN1_STRING*>(value);
    const unsigned char* const bytes = ASN1_STRING_get0_data(name);
    names.emplace_back(bytes, bytes + ASN1_STRING_length(name));
  }
  return names;
}

}  // namespace sandcell::server
