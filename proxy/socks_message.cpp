#include "proxy/socks_message.hpp"

#include <arpa/inet.h>

#include <array>

namespace sandcell::proxy::socks {
namespace {

using policy::Host;

constexpr char version = 5;
constexpr char login_version = 1;

// The types of address.
constexpr char ipv4 = 1;
constexpr char name = 3;
constexpr char ipv6 = 4;

// Reads fields in order. Past the end they are empty or 0, so a parser asks only once, at its own
// end, whether they were all there.
class Fields {
 public:
  explicit Fields(std::string_view bytes) : rest_(bytes) {}

  std::string_view bytes(std::size_t count) {
    if (count > rest_.size()) complete_ = false;
    if (!complete_) return {};
    const std::string_view field = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return field;
  }

  std::uint8_t byte() {
    const std::string_view field = bytes(1);
    return field.empty() ? 0 : static_cast<std::uint8_t>(field.front());
  }

  std::string_view counted_bytes() { return bytes(byte()); }

  void expect(char wanted) {
    if (byte() != wanted && complete_) throw Malformed(Status::failed);
  }

  bool complete() const { return complete_; }
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
  bool complete_ = true;
};

std::optional<Host> unpack_ip(int family, std::string_view packed) {
  if (packed.empty()) return std::nullopt;
  std::array<char, INET6_ADDRSTRLEN> text{};
  return Host::parse(::inet_ntop(family, packed.data(), text.data(), text.size()));
}

std::string pack_ip(int family, std::size_t size, const Host& host) {
  std::string packed(size, '\0');
  ::inet_pton(family, host.text().c_str(), packed.data());
  return packed;
}

std::optional<Host> read_host(Fields& fields) {
  const std::uint8_t type = fields.byte();
  if (!fields.complete()) return std::nullopt;
  if (type == ipv4) return unpack_ip(AF_INET, fields.bytes(sizeof(in_addr)));
  if (type == ipv6) return unpack_ip(AF_INET6, fields.bytes(sizeof(in6_addr)));
  if (type == name) return Host::parse(fields.counted_bytes());
  throw Malformed(Status::address_type_not_supported);
}

std::optional<Destination> read_destination(Fields& fields) {
  auto host = read_host(fields);
  const unsigned high = fields.byte();
  const auto port = static_cast<std::uint16_t>(high << 8U | fields.byte());
  if (!fields.complete() || !host || port == 0) return std::nullopt;
  return Destination{std::move(*host), port};
}

std::string pack(const Host& host) {
  if (host.kind() == Host::Kind::ipv4) return ipv4 + pack_ip(AF_INET, sizeof(in_addr), host);
  if (host.kind() == Host::Kind::ipv6) return ipv6 + pack_ip(AF_INET6, sizeof(in6_addr), host);
  return std::string{name, static_cast<char>(host.text().size())} + host.text();
}

std::string pack(const Destination& destination) {
  return pack(destination.host) + static_cast<char>(destination.port >> 8U) +
         static_cast<char>(destination.port);
}

template <typename Message>
std::optional<Message> take(Message message, const Fields& fields, std::string_view& bytes) {
  if (!fields.complete()) return std::nullopt;
  bytes = fields.rest();
  return message;
}

Method choose_method(std::string_view offered) {
  for (const Method method : {Method::open, Method::password}) {
    if (offered.find(static_cast<char>(method)) != std::string_view::npos) return method;
  }
  return Method::none_acceptable;
}

}  // namespace

std::optional<Method> take_greeting(std::string_view& bytes) {
  Fields fields(bytes);
  fields.expect(version);
  const Method method = choose_method(fields.counted_bytes());
  return take(method, fields, bytes);
}

std::optional<Login> take_login(std::string_view& bytes) {
  Fields fields(bytes);
  fields.expect(login_version);
  fields.counted_bytes();  // The name.
  fields.counted_bytes();  // The password.
  return take(Login{}, fields, bytes);
}

std::optional<Request> take_request(std::string_view& bytes) {
  Fields fields(bytes);
  fields.expect(version);
  const Command command{fields.byte()};
  fields.byte();  // Reserved.
  Request request{command, read_destination(fields)};
  return take(std::move(request), fields, bytes);
}

std::string greeting_reply(Method method) { return {version, static_cast<char>(method)}; }

std::string login_reply() { return {login_version, 0}; }

std::string request_reply(Status status, const std::optional<Destination>& bound) {
  const std::string nowhere{ipv4, 0, 0, 0, 0, 0, 0};
  return std::string{version, static_cast<char>(status), 0} + (bound ? pack(*bound) : nowhere);
}

std::optional<Datagram> parse_datagram(std::string_view bytes) {
  Fields fields(bytes);
  try {
    fields.bytes(2);   // Reserved.
    fields.expect(0);  // The fragment's number.
    auto peer = read_destination(fields);
    if (!peer) return std::nullopt;
    return Datagram{std::move(*peer), fields.rest()};
  } catch (const Malformed&) {
    return std::nullopt;
  }
}

std::string datagram_header(const Destination& peer) { return std::string(3, '\0') + pack(peer); }

}  // namespace sandcell::proxy::socks
