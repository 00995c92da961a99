#include "proxy/authority.hpp"

#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <stdexcept>
#include <vector>

#include "catch.hpp"

namespace sandcell::proxy {
namespace {

X509* certificate_for(Authority& authority, const std::string& name) {
  const auto host = policy::Host::parse(name);
  if (!host) throw std::invalid_argument("not a host");
  return SSL_CTX_get0_certificate(authority.identity_for(*host));
}

// As a strict client that trusts only `trusted` would check it.
bool passes_for(const std::string& name, X509* certificate, const Authority& trusted) {
  const std::string pem = trusted.certificate_pem();
  const net::Owned<BIO> text(BIO_new_mem_buf(pem.c_str(), -1));
  const net::Owned<X509> root(PEM_read_bio_X509(text.get(), nullptr, nullptr, nullptr));
  const std::unique_ptr<X509_STORE, decltype(&X509_STORE_free)> store(X509_STORE_new(),
                                                                      X509_STORE_free);
  X509_STORE_add_cert(store.get(), root.get());
  X509_STORE_set_flags(store.get(), X509_V_FLAG_X509_STRICT);
  X509_STORE_set_purpose(store.get(), X509_PURPOSE_SSL_SERVER);
  X509_VERIFY_PARAM* const wanted = X509_STORE_get0_param(store.get());
  if (X509_VERIFY_PARAM_set1_ip_asc(wanted, name.c_str()) != 1) {
    X509_VERIFY_PARAM_set1_host(wanted, name.c_str(), 0);
  }
  const std::unique_ptr<X509_STORE_CTX, decltype(&X509_STORE_CTX_free)> check(X509_STORE_CTX_new(),
                                                                              X509_STORE_CTX_free);
  X509_STORE_CTX_init(check.get(), store.get(), certificate, nullptr);
  return X509_verify_cert(check.get()) == 1;
}

TEST_CASE("a certificate passes strict checks for its own host and authority alone") {
  const std::string label(63, 'a');
  const std::string long_name = label + "." + label + "." + label + ".example";
  Authority authority;
  for (const std::string& name :
       std::vector<std::string>{"a.example", "127.0.0.1", "::1", long_name}) {
    INFO(name);
    X509* const certificate = certificate_for(authority, name);
    CHECK(passes_for(name, certificate, authority));
    CHECK_FALSE(passes_for("b.example", certificate, authority));
    CHECK_FALSE(passes_for(name, certificate, Authority()));
  }
}

TEST_CASE("a certificate is kept for its host, but not without bound") {
  Authority authority;
  const net::Owned<X509> first(X509_dup(certificate_for(authority, "a.example")));
  CHECK(X509_cmp(first.get(), certificate_for(authority, "a.example")) == 0);
  for (int n = 0; n < 128; ++n) certificate_for(authority, std::to_string(n) + ".example");
  CHECK(X509_cmp(first.get(), certificate_for(authority, "a.example")) != 0);
}

}  // namespace
}  // namespace sandcell::proxy
