#include <list>

#include "catch.hpp"
#include "net/scripted_channel.hpp"
#include "net/socket.hpp"
#include "proxy/proxy.hpp"

namespace sandcell::proxy {
namespace {

using namespace std::chrono_literals;

// Longer than any test, so that only the bound under test can end a connection.
constexpr Bounds roomy{.request_time = 1h, .dial_time = 1h, .idle_time = 1h};

// A proxy, and a server behind it that accepts and says nothing. Both are on loopback.
class Scene {
 public:
  explicit Scene(Bounds bounds) {
    policy::Policy rules{.network = policy::Network::proxied};
    rules.proxy.allow.push_back({policy::HostPattern("127.0.0.1"), {}});
    const Hooks hooks{.refused = [this](const auto& refusal) { refusals.push_back(refusal.rule); }};
    proxy.emplace(std::make_shared<policy::Policy>(rules), policy::Environment(), hooks, bounds);
    os::Fd listener = net::listen_on(net::Address::of("127.0.0.1", 0));
    address_ = net::Address::bound_to(listener.get());
    proxy->serve(std::move(listener));
  }

  os::Task<net::Socket*> connect(std::string first_bytes) {
    net::Socket& client = clients_.emplace_back(net::make_socket(address_, SOCK_STREAM));
    co_await client.connect(address_);
    co_await client.write(first_bytes);
    co_return &client;
  }

  // Null if the proxy closes the connection instead.
  os::Task<net::Socket*> open_tunnel() {
    const std::string server = net::Address::bound_to(server_.get()).text();
    const std::string request = "CONNECT " + server + " HTTP/1.1\r\n\r\n";
    try {
      net::Socket* const client = co_await connect(request);
      const std::string_view answer = co_await client->read();
      co_return answer.starts_with("HTTP/1.1 200") ? client : nullptr;
    } catch (const net::Broken&) {
      co_return nullptr;
    }
  }

  std::vector<std::string> refusals;
  std::optional<Proxy> proxy;

 private:
  os::Fd server_ = net::listen_on(net::Address::of("127.0.0.1", 0));
  net::Address address_;
  std::list<net::Socket> clients_;
};

// False if a minute passes first.
os::Task<bool> is_ended(net::Socket& client) {
  const auto give_up = os::Clock::now() + 1min;
  const net::Deadline deadline(client, 1min);
  try {
    const std::string_view bytes = co_await client.read();
    co_return bytes.empty();
  } catch (const net::Broken&) {
    co_return os::Clock::now() < give_up;
  }
}

// On a loaded machine, a short time may be up before the tunnel is open.
os::Task<net::Socket*> insist_on_tunnel(Scene& scene) {
  net::Socket* client = nullptr;
  for (int tries = 0; client == nullptr && tries < 100; ++tries) {
    client = co_await scene.open_tunnel();
  }
  REQUIRE(client != nullptr);
  co_return client;
}

os::Task<> fill_up(Scene& scene) {
  net::Socket* const first = co_await scene.connect("GET ");
  net::Socket* const second = co_await scene.open_tunnel();
  net::Socket* const third = co_await scene.open_tunnel();
  CHECK(second != nullptr);
  CHECK(third == nullptr);
  CHECK(scene.refusals == std::vector<std::string>{"the proxy's limit of 2 at once"});

  first->close();
  co_await insist_on_tunnel(scene);
}

TEST_CASE("a connection beyond the bound is refused until another ends") {
  Bounds bounds = roomy;
  bounds.connections = 2;
  Scene scene(bounds);
  test::run(fill_up(scene));
}

os::Task<> stall(Scene& scene, std::string first_bytes) {
  net::Socket* const client = co_await scene.connect(first_bytes);
  const bool ended = co_await is_ended(*client);
  CHECK(ended);
}

TEST_CASE("a client that does not finish its request in time is dropped") {
  Bounds bounds = roomy;
  bounds.request_time = 20ms;
  Scene scene(bounds);
  const char* const first_bytes = GENERATE("", "GET http://127.0.0.1/ HTTP/1.1\r\nHost: ");
  test::run(stall(scene, first_bytes));
}

os::Task<> leave_idle(Scene& scene) {
  net::Socket* const client = co_await insist_on_tunnel(scene);
  const bool ended = co_await is_ended(*client);
  CHECK(ended);
}

TEST_CASE("an idle tunnel is closed") {
  Bounds bounds = roomy;
  bounds.idle_time = 50ms;
  Scene scene(bounds);
  test::run(leave_idle(scene));
}

os::Task<> finish_and_wait(Scene& scene) {
  net::Socket* const client = co_await insist_on_tunnel(scene);
  co_await client->finish_writing();
  const bool ended = co_await is_ended(*client);
  CHECK(ended);
}

TEST_CASE("a silent server is given less time once the client has finished") {
  Bounds bounds = roomy;
  bounds.half_closed_idle_time = 1ms;
  Scene scene(bounds);
  test::run(finish_and_wait(scene));
}

os::Task<> outlive_request_time(Scene& scene) {
  net::Socket* const client = co_await insist_on_tunnel(scene);
  co_await stall(scene, "");  // Began later, and has timed out.
  CHECK(client->is_quiet());

  scene.proxy.reset();
  const bool ended = co_await is_ended(*client);
  CHECK(ended);
}

TEST_CASE("a tunnel outlives the time for a request, and ends with its proxy") {
  Bounds bounds = roomy;
  bounds.request_time = 50ms;
  Scene scene(bounds);
  test::run(outlive_request_time(scene));
}

}  // namespace
}  // namespace sandcell::proxy
