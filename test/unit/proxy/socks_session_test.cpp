#include "catch.hpp"
#include "net/scripted_channel.hpp"
#include "net/socket.hpp"
#include "proxy/proxy.hpp"

namespace sandcell::proxy {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;

// Collects all that the proxy says before it ends the connection.
os::Task<> stall(net::Address proxy, std::string first_bytes, std::string& answer) {
  net::Socket client(net::make_socket(proxy, SOCK_STREAM));
  try {
    co_await client.connect(proxy);
    co_await client.write(first_bytes);
    for (;;) {
      const std::string_view more = co_await client.read();
      if (more.empty()) break;
      answer += more;
    }
  } catch (const net::Broken&) {
    co_return;  // A reset ends it too.
  }
}

TEST_CASE("a client that stalls at any step of the SOCKS handshake is dropped") {
  Proxy proxy(std::make_shared<policy::Policy>(), policy::Environment(), Hooks(),
              Bounds{.request_time = 20ms, .idle_time = 1h});
  os::Fd listener = net::listen_on(net::Address::of("127.0.0.1", 0));
  const auto address = net::Address::bound_to(listener.get());
  proxy.serve(std::move(listener));

  const std::string first_bytes = GENERATE("\5"s, "\5\1\2\1\2m"s, "\5\1\0\5\1\0\3\4ho"s);
  std::string answer;
  test::run(stall(address, first_bytes, answer));
  CHECK(answer.size() <= 2);  // At most the choice of a method.
}

}  // namespace
}  // namespace sandcell::proxy
