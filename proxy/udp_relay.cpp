#include "proxy/udp_relay.hpp"

#include <algorithm>
#include <array>

#include "policy/network/proxy_rules.hpp"
#include "proxy/socks_message.hpp"

namespace sandcell::proxy {
namespace {

constexpr std::size_t most_routes_each = 64;

// The bytes last until the next call.
std::optional<std::string_view> receive(const os::Watch& socket, net::Address& sender) {
  static std::array<char, 65536> shared;
  const ssize_t count = ::recvfrom(socket.fd(), shared.data(), shared.size(), MSG_DONTWAIT,
                                   sender.data(), &sender.length);
  if (count < 0) return std::nullopt;
  return std::string_view(shared.data(), static_cast<std::size_t>(count));
}

// Whatever goes to a host with a credential must be read, and datagrams cannot be.
policy::Explanation explain_inspection(const policy::Policy& policy, const policy::Host& host) {
  return {.allowed = !policy::is_inspected(policy, host),
          .action = "sending UDP to " + host.text(),
          .rule = "that host's entry in credentials",
          .instead = "Use HTTP over TCP"};
}

// Nothing tells whether a UDP peer is there, so IPv4 goes first, as the likelier to be served.
os::Fd connect_to_any(std::vector<net::Address> addresses) {
  std::stable_partition(addresses.begin(), addresses.end(), [](const net::Address& address) {
    return address.storage.ss_family == AF_INET;
  });
  for (const net::Address& address : addresses) {
    os::Fd socket(::socket(address.storage.ss_family, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    if (socket && ::connect(socket.get(), address.data(), address.length) == 0) return socket;
  }
  return {};
}

}  // namespace

UdpRelay::UdpRelay(Link& link, os::Fd socket) : link_(link) {
  const auto loopback = net::Address::of("127.0.0.1", 0);
  if (::bind(socket.get(), loopback.data(), loopback.length) != 0) os::throw_errno("bind");
  inner_.emplace(std::move(socket));
}

UdpRelay::~UdpRelay() { stop(); }

Destination UdpRelay::address() const {
  return parse_authority(net::Address::bound_to(inner_.value().fd()).text(), 0).value();
}

// One datagram at a time: that keeps their order, and allows each association one lookup at once.
os::Task<> UdpRelay::run() {
  while (inner_) {
    co_await await_datagram();
    const auto bytes = receive_from_client();
    auto datagram = socks::parse_datagram(bytes.value_or(""));
    if (datagram) co_await forward(std::move(datagram->peer), std::string(datagram->payload));
  }
}

void UdpRelay::stop() {
  inner_.reset();
  while (!routes_.empty()) drop_oldest_route();
  woken_.notify_all();
}

os::Task<> UdpRelay::await_datagram() {
  inner_->while_readable([this] {
    inner_->stop_reading();
    woken_.notify_all();
  });
  co_await woken_.wait();
}

std::optional<std::string_view> UdpRelay::receive_from_client() {
  if (!inner_) return std::nullopt;
  net::Address sender;
  const auto bytes = receive(*inner_, sender);
  if (bytes && !client_) client_ = sender;
  return bytes && sender.text() == client_->text() ? bytes : std::nullopt;
}

os::Task<> UdpRelay::forward(Destination peer, std::string payload) {
  if (use_route(peer) == nullptr) co_await open_route(peer);
  const Route* route = use_route(peer);
  if (route == nullptr || !route->socket) co_return;
  link_.note_activity();
  ::send(route->socket->fd(), payload.data(), payload.size(), MSG_DONTWAIT);
}

os::Task<std::vector<net::Address>> UdpRelay::admit(Destination peer) {
  Gate& gate = link_.gate();
  gate.check(policy::explain_connection(*gate.policy, peer.host));
  gate.check(policy::explain_tunnel(*gate.policy, peer.host, policy::Tunnel::socks_udp));
  gate.check(explain_inspection(*gate.policy, peer.host));
  co_return co_await gate.resolve(std::move(peer));
}

// A refusal is remembered, so that it is reported once. After a failure, the next datagram tries
// again.
os::Task<> UdpRelay::open_route(Destination peer) {
  os::Fd socket;
  try {
    auto addresses = co_await admit(peer);
    socket = connect_to_any(std::move(addresses));
  } catch (const Refused&) {
    if (inner_) add_route(peer);
  } catch (const net::Broken&) {
    co_return;
  }
  if (!socket || !inner_) co_return;
  Gate::note_allowed("UDP to " + peer.authority());
  Route& route = add_route(std::move(peer));
  route.socket.emplace(std::move(socket)).while_readable([this, &route] { relay_answer(route); });
}

// At either bound an association gives up a route of its own, and so may always have one.
UdpRelay::Route& UdpRelay::add_route(Destination peer) {
  Gate& gate = link_.gate();
  const bool sandbox_is_full = gate.udp_routes >= gate.bounds.connections / 4;
  if (!routes_.empty() && (sandbox_is_full || routes_.size() >= most_routes_each)) {
    drop_oldest_route();
  }
  ++gate.udp_routes;
  return routes_.emplace_front(std::move(peer));
}

void UdpRelay::drop_oldest_route() {
  routes_.pop_back();
  --link_.gate().udp_routes;
}

const UdpRelay::Route* UdpRelay::use_route(const Destination& peer) {
  const auto found = std::find_if(routes_.begin(), routes_.end(),
                                  [&](const Route& route) { return route.peer == peer; });
  if (found == routes_.end()) return nullptr;
  routes_.splice(routes_.begin(), routes_, found);
  return &*found;
}

void UdpRelay::relay_answer(const Route& route) {
  net::Address sender;
  const auto payload = receive(*route.socket, sender);
  if (!payload) return;
  link_.note_activity();
  const std::string datagram = socks::datagram_header(route.peer).append(*payload);
  ::sendto(inner_->fd(), datagram.data(), datagram.size(), MSG_DONTWAIT, client_->data(),
           client_->length);
}

}  // namespace sandcell::proxy
