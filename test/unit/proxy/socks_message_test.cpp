#include "proxy/socks_message.hpp"

#include "catch.hpp"

using namespace sandcell::proxy;
using namespace sandcell::proxy::socks;
using namespace std::string_literals;

namespace {

const std::string port_443 = "\1\xbb";

std::optional<Method> method_for(std::string_view greeting) { return take_greeting(greeting); }

std::string destination_of(std::string_view bytes) {
  const auto request = take_request(bytes);
  if (!request) return "incomplete";
  return request->destination ? request->destination->authority() : "nowhere";
}

Status fault_in(std::string_view request) {
  try {
    take_request(request);
  } catch (const Malformed& error) {
    return error.status();
  }
  return Status::succeeded;
}

}  // namespace

TEST_CASE("a SOCKS client logs in only if it offers nothing simpler") {
  CHECK(method_for("\5\2\2\0"s) == Method::open);
  CHECK(method_for("\5\2\1\2"s) == Method::password);
  CHECK(method_for("\5\1\1"s) == Method::none_acceptable);
  CHECK(method_for("\5\0"s) == Method::none_acceptable);
}

TEST_CASE("a SOCKS destination comes out in its one spelling") {
  const std::string zeros(10, '\0');
  CHECK(destination_of("\5\1\0\1\xc0\0\2\1"s + port_443) == "192.0.2.1:443");
  CHECK(destination_of("\5\1\0\3\14Example.COM."s + port_443) == "example.com:443");
  CHECK(destination_of("\5\1\0\3\0060x7f.1"s + port_443) == "127.0.0.1:443");
  CHECK(destination_of("\5\1\0\4"s + zeros + "\0\0\0\0\0\1"s + port_443) == "[::1]:443");
  CHECK(destination_of("\5\1\0\4"s + zeros + "\xff\xff\x7f\0\0\1"s + port_443) == "127.0.0.1:443");
}

TEST_CASE("an empty name, a name with a NUL and port 0 are no SOCKS destination") {
  CHECK(destination_of("\5\1\0\3\0"s + port_443) == "nowhere");
  CHECK(destination_of("\5\1\0\3\3x\0y"s + port_443) == "nowhere");
  CHECK(destination_of("\5\1\0\3\1x\0\0"s) == "nowhere");
}

TEST_CASE("a SOCKS message is taken only when whole, and what follows it is left") {
  const std::string request = "\5\1\0\3\4host"s + port_443;
  for (std::size_t size = 0; size < request.size(); ++size) {
    std::string_view start = std::string_view(request).substr(0, size);
    CHECK_FALSE(take_request(start));
    CHECK(start.size() == size);
  }
  const std::string all = "\5\1\2\1\2me\0"s + request + "GET";
  std::string_view rest = all;
  CHECK(take_greeting(rest));
  CHECK(take_login(rest));
  CHECK(take_request(rest));
  CHECK(rest == "GET");
}

TEST_CASE("a wrong SOCKS version or address type fails without waiting for more") {
  CHECK(fault_in("\4") == Status::failed);
  CHECK(fault_in("\5\1\0\2"s) == Status::address_type_not_supported);
}

TEST_CASE("a SOCKS reply holds the status and the bound address") {
  CHECK(request_reply(Status::not_allowed) == "\5\2\0\1\0\0\0\0\0\0"s);
  CHECK(request_reply(Status::succeeded, parse_authority("127.0.0.1", 443)) ==
        "\5\0\0\1\x7f\0\0\1"s + port_443);
}

TEST_CASE("a datagram's header reads back as its peer") {
  const auto peer = parse_authority(GENERATE("example.com", "192.0.2.1", "[2001:db8::1]"), 65535);
  const std::string bytes = (peer ? datagram_header(*peer) : "") + "payload";
  const auto datagram = parse_datagram(bytes);
  CHECK((datagram && datagram->peer == peer && datagram->payload == "payload"));
}

TEST_CASE("fragments and broken datagrams are dropped") {
  CHECK(parse_datagram("\0\0\0\3\1x"s + port_443));
  CHECK_FALSE(parse_datagram("\0\0\1\3\1x"s + port_443));
  CHECK_FALSE(parse_datagram("\0\0\0\2\1x"s + port_443));
  CHECK_FALSE(parse_datagram("\0\0\0\3\1x\1"s));
  CHECK_FALSE(parse_datagram(""));
}
