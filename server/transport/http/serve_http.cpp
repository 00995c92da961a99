#include "server/transport/http/serve_http.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <iostream>
#include <set>

#include "os/loop/log.hpp"
#include "server/transport/http/access/tls_identity.hpp"
#include "server/transport/http/router.hpp"

namespace sandcell::server {
namespace {

constexpr std::chrono::seconds last_answers{3};

// Half of the descriptors stay for the sessions.
std::size_t most_peers() {
  rlimit descriptors{};
  ::getrlimit(RLIMIT_NOFILE, &descriptors);
  return std::min<rlim_t>(descriptors.rlim_cur / 2, 8192);
}

// IPv4 first, since clients of "localhost" can all reach that.
os::Fd listen_as(const HttpOptions& options) {
  const auto addresses = net::look_up_now(options.host, options.port);
  if (addresses.empty()) throw std::runtime_error("--host: no address for " + options.host);
  const auto version_4 = std::ranges::find_if(
      addresses, [](const net::Address& address) { return address.storage.ss_family == AF_INET; });
  return net::listen_on(version_4 == addresses.end() ? addresses.front() : *version_4);
}

class HttpServer {
 public:
  HttpServer(const HttpOptions& options, const std::shared_ptr<const Launch>& launch)
      : options_(options),
        identity_(load_tls_identity(options)),
        router_(options, launch, make_site(options, launch->settings.server, identity_.get())) {
    os::Fd listener = listen_as(options);
    const std::uint16_t port = net::Address::bound_to(listener.get()).port();
    acceptor_.emplace(std::move(listener), [this](os::Fd socket) { admit(std::move(socket)); });
    std::cerr << std::string("listening on ") + (identity_ ? "https://" : "http://") +
                     net::authority_of(options.host, port) + "\n";
  }

 private:
  void admit(os::Fd socket) {
    if (peers_.size() >= most_peers_ && !close_oldest_idle_peer()) return;
    const auto peer = std::make_shared<Peer>(std::move(socket));
    peers_.insert(peer);
    os::detach(serve(peer));
  }

  // So that silent connections, which need no token, cannot keep clients out.
  bool close_oldest_idle_peer() {
    Peer* oldest = nullptr;
    for (const auto& peer : peers_) {
      if (!peer->idle() || peer->gone()) continue;
      if (oldest == nullptr || peer->last_active() < oldest->last_active()) oldest = peer.get();
    }
    if (oldest != nullptr) oldest->close();
    return oldest != nullptr;
  }

  os::Task<> serve(std::shared_ptr<Peer> peer) {
    try {
      if (identity_) co_await peer->secure(identity_.get());
      co_await router_.serve(*peer);
    } catch (const net::Broken&) {  // NOLINT(bugprone-empty-catch): clients come and go.
    } catch (const std::exception& error) {
      os::log_error(std::string("a connection failed: ") + error.what());
    }
    peer->close();
    peers_.erase(peer);
    if (!acceptor_ && peers_.empty()) os::stop_loop();
  }

  void reload() {
    if (!acceptor_) return;
    router_.reload_tokens();
    try {
      identity_ = load_tls_identity(options_);
    } catch (const std::exception& error) {
      os::log_error(std::string(error.what()) + "; the old certificate stays");
    }
  }

  void stop() {
    if (!acceptor_) return;
    acceptor_.reset();
    router_.close();
    for (const auto& peer : peers_) peer->close_after_response();
    if (peers_.empty()) os::stop_loop();
    patience_.after(last_answers, [this] {
      for (const auto& peer : peers_) peer->close();
    });
  }

  HttpOptions options_;
  net::Owned<SSL_CTX> identity_;
  Router router_;
  std::size_t most_peers_ = most_peers();
  std::set<std::shared_ptr<Peer>> peers_;
  std::optional<net::Acceptor> acceptor_;  // Until the server stops.
  os::Timer patience_;
  os::Signals signals_{{SIGTERM, SIGINT, SIGHUP},
                       [this](int number) { number == SIGHUP ? reload() : stop(); }};
};

}  // namespace

void serve_http(const HttpOptions& options, const std::shared_ptr<const Launch>& launch) {
  {
    HttpServer server(options, launch);
    os::run_loop();
  }
  // A second signal must not cut clean-up short.
  for (const int number : {SIGTERM, SIGINT, SIGHUP}) std::signal(number, SIG_IGN);
}

}  // namespace sandcell::server
