#include "runner/sandbox/network/published_ports.hpp"

#include <array>
#include <optional>
#include <system_error>

namespace sandcell::runner {
namespace {

constexpr std::size_t most_connections = 256;
constexpr std::array loopbacks{"127.0.0.1", "::1"};

bool means_no_ipv6(const std::error_code& error) {
  return error == std::errc::address_family_not_supported ||
         error == std::errc::address_not_available;
}

std::string explain(std::uint16_t port, const std::error_code& error) {
  const std::string start =
      "cannot publish port " + std::to_string(port) + " of sandbox.publish_ports: ";
  if (error != std::errc::address_in_use) return start + error.message() + ". Choose another port";
  return start + "it is in use by another program or session. Stop that, or choose another port";
}

}  // namespace

// One connection from the host.
struct PublishedPorts::Visit {
  Visit(os::Fd connection, std::uint16_t number) : outer(std::move(connection)), port(number) {}

  // False if nothing listens there.
  os::Task<bool> enter(std::shared_ptr<InnerSockets> sockets, net::Address address) {
    try {
      os::Fd socket = co_await sockets->make(address.storage.ss_family, SOCK_STREAM);
      const int number = socket.get();
      inner.emplace(std::move(socket));
      co_await inner->connect(address);
      // A socket that happens to be given the port that it dials connects to itself.
      co_return net::Address::bound_to(number).port() != port;
    } catch (const net::Broken&) {
      co_return false;
    }
  }

  void close() {
    outer.close();
    if (inner) inner->close();
  }

  net::Socket outer;
  std::optional<net::Socket> inner;
  std::uint16_t port;
};

PublishedPorts::PublishedPorts(const std::set<std::uint16_t>& ports,
                               std::shared_ptr<InnerSockets> sockets)
    : sockets_(std::move(sockets)) {
  for (const std::uint16_t port : ports) {
    for (const char* ip : loopbacks) listen_at(net::Address::of(ip, port));
  }
}

PublishedPorts::~PublishedPorts() {
  for (const auto& visit : visits_) {
    if (const auto open = visit.lock()) open->close();
  }
}

void PublishedPorts::listen_at(const net::Address& address) {
  const std::uint16_t port = address.port();
  try {
    acceptors_.emplace_back(net::listen_on(address), [this, port](os::Fd connection) {
      admit(std::move(connection), port);
    });
  } catch (const std::system_error& error) {
    if (address.storage.ss_family == AF_INET6 && means_no_ipv6(error.code())) return;
    throw std::runtime_error(explain(port, error.code()));
  }
}

void PublishedPorts::admit(os::Fd connection, std::uint16_t port) {
  std::erase_if(visits_, [](const auto& visit) { return visit.expired(); });
  if (visits_.size() >= most_connections) return;
  auto visit = std::make_shared<Visit>(std::move(connection), port);
  visits_.push_back(visit);
  os::detach(carry(std::move(visit), sockets_));
}

os::Task<> PublishedPorts::carry(std::shared_ptr<Visit> visit,
                                 std::shared_ptr<InnerSockets> sockets) {
  for (const char* ip : loopbacks) {
    const net::Address address = net::Address::of(ip, visit->port);
    const bool entered = co_await visit->enter(sockets, address);
    if (!entered || !visit->inner) continue;
    try {
      co_await net::splice(visit->outer, *visit->inner);
    } catch (const net::Broken&) {
      co_return;  // Both ends are closed, which tells them.
    }
    co_return;
  }
}

}  // namespace sandcell::runner
