#include "proxy/authority.hpp"

#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <array>
#include <cstring>

#include "net/tls.hpp"

namespace sandcell::proxy {
namespace {

using net::Owned;

constexpr std::size_t most_identities = 128;
constexpr int days_valid = 825;

void require(bool succeeded) { net::require(succeeded, "cannot make the proxy's certificate"); }

Owned<EVP_PKEY> make_key() {
  Owned<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
  require(key != nullptr);
  return key;
}

std::uint64_t random_number() {
  std::array<unsigned char, sizeof(std::uint64_t)> bytes{};
  require(RAND_bytes(bytes.data(), bytes.size()) == 1);
  std::uint64_t number = 0;
  std::memcpy(&number, bytes.data(), bytes.size());
  return number;
}

Owned<X509> start_certificate(const std::string& name, EVP_PKEY* key) {
  Owned<X509> certificate(X509_new());
  X509* const made = certificate.get();
  require(made != nullptr && X509_set_version(made, X509_VERSION_3) == 1 &&
          ASN1_INTEGER_set_uint64(X509_get_serialNumber(made), random_number() | 1U) == 1 &&
          X509_time_adj_ex(X509_getm_notBefore(made), -1, 0, nullptr) != nullptr &&
          X509_time_adj_ex(X509_getm_notAfter(made), days_valid - 1, 0, nullptr) != nullptr &&
          X509_NAME_add_entry_by_NID(X509_get_subject_name(made), NID_commonName, MBSTRING_ASC,
                                     reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1,
                                     0) == 1 &&
          X509_set_pubkey(made, key) == 1);
  return certificate;
}

void extend(X509* certificate, X509* issuer, int kind, const std::string& value) {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  const std::unique_ptr<X509_EXTENSION, decltype(&X509_EXTENSION_free)> extension(
      X509V3_EXT_nconf_nid(nullptr, &context, kind, value.c_str()), X509_EXTENSION_free);
  require(extension && X509_add_ext(certificate, extension.get(), -1) == 1);
}

// Strict verifiers, such as Python's, insist on the key identifiers.
void sign(X509* certificate, X509* issuer, EVP_PKEY* issuer_key) {
  require(X509_set_issuer_name(certificate, X509_get_subject_name(issuer)) == 1);
  extend(certificate, issuer, NID_subject_key_identifier, "hash");
  if (certificate != issuer) {
    extend(certificate, issuer, NID_authority_key_identifier, "keyid:always");
  }
  require(X509_sign(certificate, issuer_key, EVP_sha256()) > 0);
}

// The host is only an alternative name, since a common name holds just 64 characters.
Owned<X509> issue(const policy::Host& host, EVP_PKEY* key, X509* issuer, EVP_PKEY* issuer_key) {
  Owned<X509> certificate = start_certificate("sandcell proxy", key);
  X509* const made = certificate.get();
  const bool is_name = host.kind() == policy::Host::Kind::name;
  extend(made, issuer, NID_subject_alt_name, (is_name ? "DNS:" : "IP:") + host.text());
  extend(made, issuer, NID_basic_constraints, "critical,CA:FALSE");
  extend(made, issuer, NID_key_usage, "critical,digitalSignature");
  extend(made, issuer, NID_ext_key_usage, "serverAuth");
  sign(made, issuer, issuer_key);
  return certificate;
}

}  // namespace

// Verifiers look an authority up by its name, so no two may share one.
Authority::Authority()
    : key_(make_key()),
      certificate_(
          start_certificate("sandcell authority " + std::to_string(random_number()), key_.get())),
      server_key_(make_key()) {
  X509* const own = certificate_.get();
  extend(own, own, NID_basic_constraints, "critical,CA:TRUE,pathlen:0");
  extend(own, own, NID_key_usage, "critical,keyCertSign,cRLSign");
  sign(own, own, key_.get());
}

std::string Authority::certificate_pem() const {
  const Owned<BIO> memory(BIO_new(BIO_s_mem()));
  require(memory && PEM_write_bio_X509(memory.get(), certificate_.get()) == 1);
  return net::take_bytes(memory.get());
}

SSL_CTX* Authority::identity_for(const policy::Host& host) {
  if (const auto found = identities_.find(host.text()); found != identities_.end()) {
    return found->second.get();
  }
  // A connection holds its own reference to a context.
  if (identities_.size() >= most_identities) identities_.clear();
  const Owned<X509> certificate = issue(host, server_key_.get(), certificate_.get(), key_.get());
  Owned<SSL_CTX> identity = net::make_server_context();
  SSL_CTX_set_session_cache_mode(identity.get(), SSL_SESS_CACHE_OFF);
  require(SSL_CTX_use_certificate(identity.get(), certificate.get()) == 1 &&
          SSL_CTX_use_PrivateKey(identity.get(), server_key_.get()) == 1);
  return identities_.emplace(host.text(), std::move(identity)).first->second.get();
}

}  // namespace sandcell::proxy
