#include "proxy/link.hpp"

#include <algorithm>

#include "net/http_reader.hpp"
#include "net/tls.hpp"

namespace sandcell::proxy {

Link::Link(std::shared_ptr<Gate> gate, os::Fd client)
    : gate_(std::move(gate)), client_(std::move(client)) {
  gate_->add(*this);
}

Link::~Link() { gate_->links.erase(this); }

bool Link::is_abandoned() const {
  const auto silence = os::Clock::now() - std::max(client_.last_active(), last_noted_);
  if (silence >= gate_->bounds.idle_time) return true;
  const auto peer = client_.peer();
  return peer == net::Socket::Peer::gone ||
         (peer == net::Socket::Peer::finished && silence >= gate_->bounds.half_closed_idle_time);
}

os::Task<char> Link::peek() {
  const net::Deadline deadline(client_, gate_->bounds.request_time);
  const std::string_view bytes = co_await client_.read();
  if (bytes.empty()) throw net::Broken("the client left");
  client_.unread(bytes);
  co_return bytes.front();
}

// The line waits for the lookup, which may still lead to a refusal.
os::Task<> Link::dial(Destination destination, Use use, std::string action) {
  try {
    co_await connect(std::move(destination), use);
  } catch (const net::Broken& error) {
    Gate::note_allowed(action + ", but " + error.what());
    throw;
  }
  Gate::note_allowed(action);
}

os::Task<> Link::connect(Destination destination, Use use) {
  drop_server();
  const Upstream* upstream = gate_->upstreams.choose(destination, use == Use::plain_http);
  std::vector<net::Address> addresses;
  if (upstream == nullptr) {
    addresses = co_await gate_->resolve(destination);
  } else {
    co_await check_name_locally(destination);
    addresses = co_await net::look_up(upstream->address.host.text(), upstream->address.port);
  }
  co_await connect_to_any(std::move(addresses));

  const net::Deadline deadline(*socket_, gate_->bounds.request_time);
  if (upstream != nullptr) {
    if (upstream->tls) co_await add_tls(upstream->address.host.text());
    if (use == Use::plain_http) {
      http_upstream_ = upstream;
    } else {
      co_await ask_for_tunnel(*upstream, destination);
    }
  }
  if (use == Use::https) co_await add_tls(destination.host.text());
  destination_ = std::move(destination);
}

bool Link::can_reuse(const Destination& destination) const {
  return destination_ == destination && socket_->is_quiet() && !layers_.back()->has_unread();
}

void Link::drop_server() {
  destination_.reset();
  http_upstream_ = nullptr;
  socket_ = nullptr;
  layers_.clear();
}

void Link::close() {
  closed_ = true;
  if (socket_ == nullptr) return client_.close();
  // Neither may take what it has had so far for the whole.
  client_.abort();
  socket_->abort();
}

os::Task<> Link::connect_to_any(std::vector<net::Address> addresses) {
  std::string failure = "the sandbox has ended";
  int code = 0;
  for (const net::Address& address : addresses) {
    if (closed_) break;
    try {
      auto socket = std::make_unique<net::Socket>(net::make_socket(address, SOCK_STREAM));
      socket_ = socket.get();
      layers_.push_back(std::move(socket));
      const net::Deadline deadline(*socket_, gate_->bounds.dial_time);
      co_await socket_->connect(address);
      co_return;
    } catch (const std::runtime_error& error) {
      failure = "cannot connect to " + address.text() + ": " + error.what();
      const auto* const broken = dynamic_cast<const net::Broken*>(&error);
      code = broken != nullptr ? broken->code() : 0;
    }
    drop_server();
  }
  throw net::Broken(failure, code);
}

// The upstream proxy does its own lookup, and may know names that this machine does not. One that
// is known here to be private is still refused.
os::Task<> Link::check_name_locally(Destination destination) {
  try {
    co_await gate_->resolve(std::move(destination));
  } catch (const net::Broken&) {
    co_return;
  }
}

os::Task<> Link::add_tls(std::string host) {
  auto secured = co_await net::TlsChannel::connect(server(), std::move(host));
  layers_.push_back(std::move(secured));
}

os::Task<> Link::ask_for_tunnel(const Upstream& upstream, Destination destination) {
  net::Headers headers;
  headers.add("Host", destination.authority());
  if (!upstream.authorization.empty()) headers.add("Proxy-Authorization", upstream.authorization);
  const std::string request =
      "CONNECT " + destination.authority() + " HTTP/1.1\r\n" + headers.text();
  co_await server().write(request);

  net::HttpReader response(server(), net::HttpParser::Kind::response_without_body);
  try {
    const bool answered = co_await response.read_head();
    if (!answered) throw net::Broken("the upstream proxy closed the connection without an answer");
  } catch (const net::BadMessage& error) {
    throw net::Broken(std::string("the upstream proxy's answer was refused: ") + error.what());
  }
  if (const int status = response.head().status; status / 100 != 2) {
    throw net::Broken("the upstream proxy refused the tunnel with status " +
                      std::to_string(status));
  }
}

}  // namespace sandcell::proxy
