#include "net/address.hpp"

#include <arpa/inet.h>
#include <netdb.h>

#include <array>
#include <cstring>
#include <memory>
#include <thread>

#include "net/channel.hpp"
#include "os/fd.hpp"
#include "os/loop/condition.hpp"

namespace sandcell::net {
namespace {

constexpr std::chrono::seconds longest_lookup{30};
constexpr int most_lookups = 1024;

int lookups_under_way = 0;

struct Lookup {
  bool done = false;
  std::vector<Address> addresses;
  os::Condition finished;
};

// getaddrinfo cannot be cancelled, so nobody joins the thread: not a caller that gives up, nor
// exit.
void start_lookup(std::string name, std::uint16_t port, std::shared_ptr<Lookup> lookup) {
  std::thread([name = std::move(name), port, lookup = std::move(lookup)]() mutable {
    os::post([lookup = std::move(lookup), addresses = look_up_now(name, port)] {
      --lookups_under_way;
      lookup->addresses = addresses;
      lookup->done = true;
      lookup->finished.notify_all();
    });
  }).detach();
  ++lookups_under_way;
}

}  // namespace

Address Address::of(const std::string& ip, std::uint16_t port) {
  Address address;
  auto* const v4 = reinterpret_cast<sockaddr_in*>(&address.storage);
  auto* const v6 = reinterpret_cast<sockaddr_in6*>(&address.storage);
  if (in_addr bytes{}; ::inet_pton(AF_INET, ip.c_str(), &bytes) == 1) {
    *v4 = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = bytes};
    address.length = sizeof(*v4);
  } else if (in6_addr longer{}; ::inet_pton(AF_INET6, ip.c_str(), &longer) == 1) {
    *v6 = {.sin6_family = AF_INET6, .sin6_port = htons(port), .sin6_addr = longer};
    address.length = sizeof(*v6);
  } else {
    throw std::invalid_argument("\"" + ip + "\" is not an IP address");
  }
  return address;
}

Address Address::bound_to(int socket) {
  Address address;
  if (::getsockname(socket, address.data(), &address.length) != 0) os::throw_errno("getsockname");
  return address;
}

std::string Address::ip() const {
  const void* bytes = &reinterpret_cast<const sockaddr_in*>(&storage)->sin_addr;
  if (storage.ss_family == AF_INET6)
    bytes = &reinterpret_cast<const sockaddr_in6*>(&storage)->sin6_addr;
  std::array<char, INET6_ADDRSTRLEN> text{};
  ::inet_ntop(storage.ss_family, bytes, text.data(), text.size());
  return text.data();
}

// Both families keep it in the same place.
std::uint16_t Address::port() const {
  return ntohs(reinterpret_cast<const sockaddr_in*>(&storage)->sin_port);
}

std::string Address::text() const { return authority_of(ip(), port()); }

std::string authority_of(const std::string& host, std::uint16_t port) {
  return (host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" +
         std::to_string(port);
}

std::vector<Address> look_up_now(const std::string& name, std::uint16_t port) {
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (::getaddrinfo(name.c_str(), std::to_string(port).c_str(), &hints, &found) != 0) return {};
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, ::freeaddrinfo);
  std::vector<Address> addresses;
  for (; found != nullptr; found = found->ai_next) {
    Address& address = addresses.emplace_back();
    address.length = found->ai_addrlen;
    std::memcpy(&address.storage, found->ai_addr, found->ai_addrlen);
  }
  return addresses;
}

os::Task<std::vector<Address>> look_up(std::string name, std::uint16_t port) {
  if (lookups_under_way >= most_lookups) throw Broken("too many name lookups are under way");
  const auto lookup = std::make_shared<Lookup>();
  start_lookup(name, port, lookup);
  co_await lookup->finished.wait(os::Clock::now() + longest_lookup);
  if (!lookup->done) throw Broken("looking up " + name + " timed out");
  if (lookup->addresses.empty()) throw Broken("the name " + name + " was not found");
  co_return lookup->addresses;
}

}  // namespace sandcell::net
