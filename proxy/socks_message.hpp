#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "proxy/destination.hpp"

// The messages of SOCKS5 (RFC 1928) and of its password login (RFC 1929). No I/O.
namespace sandcell::proxy::socks {

enum class Method : std::uint8_t { open = 0, password = 2, none_acceptable = 0xff };
enum class Command : std::uint8_t { connect = 1, bind = 2, associate = 3 };

enum class Status : std::uint8_t {
  succeeded = 0,
  failed = 1,
  not_allowed = 2,
  network_unreachable = 3,
  host_unreachable = 4,
  connection_refused = 5,
  command_not_supported = 7,
  address_type_not_supported = 8,
};

// A message that no further bytes could mend.
class Malformed : public std::runtime_error {
 public:
  explicit Malformed(Status status)
      : std::runtime_error("malformed SOCKS5 message"), status_(status) {}
  Status status() const { return status_; }

 private:
  Status status_;
};

struct Login {};  // Any name and password will do, so neither is kept.

struct Request {
  Command command;                         // Perhaps none of the known ones.
  std::optional<Destination> destination;  // Nothing for port 0, or a name that no host can have.
};

// Each takes one message off the front of `bytes`. If that is incomplete, it gives nothing and
// leaves `bytes` alone. Throws Malformed.
std::optional<Method> take_greeting(std::string_view& bytes);  // Gives the method to use.
std::optional<Login> take_login(std::string_view& bytes);
std::optional<Request> take_request(std::string_view& bytes);

std::string greeting_reply(Method method);
std::string login_reply();
std::string request_reply(Status status, const std::optional<Destination>& bound = std::nullopt);

struct Datagram {
  Destination peer;
  std::string_view payload;
};

// Nothing for one that is malformed, or is a fragment.
std::optional<Datagram> parse_datagram(std::string_view bytes);

// What goes before a payload from `peer`.
std::string datagram_header(const Destination& peer);

}  // namespace sandcell::proxy::socks
