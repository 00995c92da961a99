#include "net/tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "net/system_bundles.hpp"

namespace sandcell::net {
namespace {

Owned<SSL_CTX> make_context(const SSL_METHOD* method) {
  Owned<SSL_CTX> context(SSL_CTX_new(method));
  require(context && SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION) == 1,
          "cannot set up TLS");
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context.get(), SSL_MODE_RELEASE_BUFFERS);
  return context;
}

// OpenSSL looks where the distribution that built it keeps certificates, which may not be this one.
void trust_system_roots(SSL_CTX* context) {
  require(SSL_CTX_set_default_verify_paths(context) == 1, "cannot load trusted certificates");
  if (std::getenv(X509_get_default_cert_file_env()) != nullptr) return;
  if (::access(X509_get_default_cert_file(), F_OK) == 0) return;
  for (const char* bundle : system_bundles) {
    if (SSL_CTX_load_verify_file(context, bundle) == 1) return;
  }
}

// Never freed, like the loop whose tasks use it.
SSL_CTX* client_context() {
  static SSL_CTX* const context = [] {
    Owned<SSL_CTX> made = make_context(TLS_client_method());
    trust_system_roots(made.get());
    SSL_CTX_set_verify(made.get(), SSL_VERIFY_PEER, nullptr);
    return made.release();
  }();
  return context;
}

}  // namespace

Owned<SSL_CTX> make_server_context() { return make_context(TLS_server_method()); }

TlsChannel::TlsChannel(Channel& carrier, SSL_CTX* context)
    : carrier_(carrier), ssl_(SSL_new(context)) {
  Owned<BIO> incoming(BIO_new(BIO_s_mem()));
  Owned<BIO> outgoing(BIO_new(BIO_s_mem()));
  require(ssl_ && incoming && outgoing, "cannot start TLS");
  SSL_set_bio(ssl_.get(), incoming.release(), outgoing.release());
}

os::Task<std::unique_ptr<Channel>> TlsChannel::accept(Channel& carrier, SSL_CTX* identity) {
  auto channel = std::make_unique<TlsChannel>(carrier, identity);
  SSL_set_accept_state(channel->ssl_.get());
  co_await channel->shake_hands();
  co_return channel;
}

os::Task<std::unique_ptr<Channel>> TlsChannel::connect(Channel& carrier, std::string host) {
  auto channel = std::make_unique<TlsChannel>(carrier, client_context());
  SSL* const ssl = channel->ssl_.get();
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), host.c_str()) != 1) {
    require(
        SSL_set1_host(ssl, host.c_str()) == 1 && SSL_set_tlsext_host_name(ssl, host.c_str()) == 1,
        "cannot name the TLS server");
  }
  SSL_set_connect_state(ssl);
  co_await channel->shake_hands();
  co_return channel;
}

os::Task<> TlsChannel::shake_hands() {
  for (;;) {
    ERR_clear_error();
    const int state = SSL_get_error(ssl_.get(), SSL_do_handshake(ssl_.get()));
    const long verdict = SSL_get_verify_result(ssl_.get());
    const std::string reason =
        verdict == X509_V_OK ? openssl_reason() : X509_verify_cert_error_string(verdict);
    co_await flush();
    if (state == SSL_ERROR_NONE) co_return;
    if (state != SSL_ERROR_WANT_READ) throw Broken("TLS failed: " + reason);
    const bool more = co_await fill();
    if (!more) throw Broken("TLS failed: the connection ended in the handshake");
  }
}

os::Task<bool> TlsChannel::fill() {
  // A memory BIO never shrinks, so an empty one is replaced rather than kept through the wait.
  if (BIO_ctrl_pending(SSL_get_rbio(ssl_.get())) == 0) {
    Owned<BIO> fresh(BIO_new(BIO_s_mem()));
    require(fresh != nullptr, "cannot go on with TLS");
    SSL_set0_rbio(ssl_.get(), fresh.release());
  }
  const std::string_view bytes = co_await carrier_.read();
  if (!bytes.empty())
    BIO_write(SSL_get_rbio(ssl_.get()), bytes.data(), static_cast<int>(bytes.size()));
  co_return !bytes.empty();
}

os::Task<> TlsChannel::flush() {
  const std::string bytes = take_bytes(SSL_get_wbio(ssl_.get()));
  if (!bytes.empty()) co_await carrier_.write(bytes);
}

// What reading makes OpenSSL say goes out with the next write, so that two never overlap.
os::Task<std::string_view> TlsChannel::receive() {
  static std::array<char, 65536> shared;
  for (;;) {
    ERR_clear_error();
    std::size_t total = 0;
    int state = SSL_ERROR_NONE;
    while (state == SSL_ERROR_NONE && total < shared.size()) {
      std::size_t count = 0;
      const int result = SSL_read_ex(ssl_.get(), &shared.at(total), shared.size() - total, &count);
      state = SSL_get_error(ssl_.get(), result);
      total += count;
    }
    if (total > 0 || state == SSL_ERROR_ZERO_RETURN)
      co_return std::string_view(shared.data(), total);
    if (state != SSL_ERROR_WANT_READ) throw Broken("TLS failed: " + openssl_reason());
    // Many servers close without saying so. That matters only if nothing else marks the end.
    const bool more = co_await fill();
    was_cut_short_ = !more;
    if (!more) co_return std::string_view();
  }
}

os::Task<> TlsChannel::write(std::string_view bytes) {
  ERR_clear_error();
  std::size_t written = 0;
  if (!bytes.empty() && SSL_write_ex(ssl_.get(), bytes.data(), bytes.size(), &written) != 1) {
    throw Broken("TLS failed: " + openssl_reason());
  }
  co_await flush();
}

os::Task<> TlsChannel::finish_writing() {
  SSL_shutdown(ssl_.get());
  co_await flush();
  co_await carrier_.finish_writing();
}

}  // namespace sandcell::net
