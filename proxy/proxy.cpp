#include "proxy/proxy.hpp"

#include "net/socket.hpp"
#include "proxy/http_session.hpp"
#include "proxy/link.hpp"
#include "proxy/socks_session.hpp"

namespace sandcell::proxy {
namespace {

constexpr char socks_version = 5;

os::Task<> serve_connection(std::unique_ptr<Link> link) {
  try {
    const char first = co_await link->peek();
    const auto serve = first == socks_version ? serve_socks : serve_http;
    co_await serve(*link);
  } catch (const net::Broken&) {
    co_return;  // Nobody is left to tell.
  }
}

}  // namespace

Proxy::Proxy(std::shared_ptr<const policy::Policy> policy, const policy::Environment& launch,
             Hooks hooks, Bounds bounds)
    : gate_(std::make_shared<Gate>(std::move(policy), launch, std::move(hooks), bounds)) {}

Proxy::~Proxy() { gate_->shut(); }

std::string Proxy::authority_certificate() const {
  return gate_->authority ? gate_->authority->certificate_pem() : "";
}

void Proxy::serve(os::Fd listener) {
  acceptor_ = std::make_unique<net::Acceptor>(std::move(listener), [this](os::Fd connection) {
    if (!gate_->has_room()) return;
    os::detach(serve_connection(std::make_unique<Link>(gate_, std::move(connection))));
  });
}

}  // namespace sandcell::proxy
