#pragma once

#include <memory>
#include <optional>

#include "net/socket.hpp"
#include "proxy/gate.hpp"

namespace sandcell::proxy {

// One connection from the sandbox, and the one that the proxy has made for it.
class Link {
 public:
  enum class Use { plain_http, https, tunnel };

  Link(std::shared_ptr<Gate> gate, os::Fd client);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  Gate& gate() { return *gate_; }
  net::Socket& client() { return client_; }

  // The client's next byte, which stays unread. Throws net::Broken if none comes in time.
  os::Task<char> peek();

  // Connects to a destination whose name has been allowed, directly or through the upstream proxy,
  // in place of any earlier connection, and logs `action`. Throws Refused or net::Broken.
  os::Task<> dial(Destination destination, Use use, std::string action);

  // Whether the last connection can carry another request.
  bool can_reuse(const Destination& destination) const;
  void drop_server();

  net::Channel& server() { return *layers_.back(); }

  // Set if plain HTTP requests go to an upstream proxy, which needs whole URLs.
  const Upstream* http_upstream() const { return http_upstream_; }

  // For traffic that does not pass through the client's connection, so that it is not idle.
  void note_activity() { last_noted_ = os::Clock::now(); }

  // Whether the client has gone, or nothing has moved for too long.
  bool is_abandoned() const;

  void close();

 private:
  os::Task<> connect(Destination destination, Use use);
  os::Task<> connect_to_any(std::vector<net::Address> addresses);
  os::Task<> check_name_locally(Destination destination);
  os::Task<> add_tls(std::string host);
  os::Task<> ask_for_tunnel(const Upstream& upstream, Destination destination);

  std::shared_ptr<Gate> gate_;
  net::Socket client_;
  os::Clock::time_point last_noted_;
  // A socket, then any TLS over it. Each refers to the one before.
  std::vector<std::unique_ptr<net::Channel>> layers_;
  net::Socket* socket_ = nullptr;
  std::optional<Destination> destination_;
  const Upstream* http_upstream_ = nullptr;
  bool closed_ = false;
};

}  // namespace sandcell::proxy
