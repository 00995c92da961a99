#include "proxy/socks_session.hpp"

#include <cerrno>

#include "os/loop/both.hpp"
#include "os/loop/log.hpp"
#include "proxy/http_session.hpp"
#include "proxy/socks_message.hpp"
#include "proxy/udp_relay.hpp"

namespace sandcell::proxy {
namespace {

using socks::Status;

// Leaves whatever follows the message unread. No message is longer than 513 bytes.
template <typename Message>
os::Task<Message> read_message(net::Channel& client,
                               std::optional<Message> (*take)(std::string_view&)) {
  std::string received;
  for (;;) {
    const std::string_view more = co_await client.read();
    if (more.empty()) throw net::Broken("the client left");
    received += more;
    std::string_view rest = received;
    if (auto message = take(rest)) {
      client.unread(rest);
      co_return std::move(*message);
    }
  }
}

// Nothing if the client offers no method that the proxy knows.
os::Task<std::optional<socks::Request>> shake_hands(Link& link) {
  net::Channel& client = link.client();
  const net::Deadline deadline(client, link.gate().bounds.request_time);
  const socks::Method method = co_await read_message(client, socks::take_greeting);
  co_await client.write(socks::greeting_reply(method));
  if (method == socks::Method::none_acceptable) co_return std::nullopt;
  // Only the sandbox can reach the listener, so a login proves nothing. Some clients insist.
  if (method == socks::Method::password) {
    co_await read_message(client, socks::take_login);
    co_await client.write(socks::login_reply());
  }
  co_return co_await read_message(client, socks::take_request);
}

os::Task<> refuse(Link& link, Status status) {
  co_await link.client().write(socks::request_reply(status));
  co_await net::linger(link.client());
}

Status status_of(const net::Broken& failure) {
  if (failure.code() == ECONNREFUSED) return Status::connection_refused;
  if (failure.code() == ENETUNREACH) return Status::network_unreachable;
  return Status::host_unreachable;
}

os::Task<> serve_connect(Link& link, Destination destination) {
  Status status = Status::succeeded;
  try {
    co_await open_tunnel(link, destination, policy::Tunnel::socks_tcp);
  } catch (const Refused&) {
    status = Status::not_allowed;
  } catch (const net::Broken& failure) {
    status = status_of(failure);
  }
  if (status != Status::succeeded) co_return co_await refuse(link, status);
  co_await link.client().write(socks::request_reply(status));
  co_await run_tunnel(link, destination);
}

// The request names no destination, so only the mode can be checked yet.
void check_udp_is_offered(Gate& gate) {
  if (gate.policy->proxy.socks5 == policy::Socks5::tcp_udp) return;
  const auto anywhere = policy::Host::parse("0.0.0.0");
  auto refusal = policy::explain_tunnel(*gate.policy, anywhere.value(), policy::Tunnel::socks_udp);
  refusal.allowed = false;
  refusal.action = "sending UDP through SOCKS5";
  gate.check(refusal);
}

os::Task<std::unique_ptr<UdpRelay>> open_relay(Link& link) {
  check_udp_is_offered(link.gate());
  // A copy, since the sandbox may end, and clear its hooks, while this one runs.
  const auto make_socket = link.gate().hooks.make_udp_socket;
  if (!make_socket) throw net::Broken("the sandbox has ended");
  os::Fd socket = co_await make_socket();
  co_return std::make_unique<UdpRelay>(link, std::move(socket));
}

os::Task<> throw_when_ended(net::Channel& channel) {
  for (bool ended = false; !ended;) ended = (co_await channel.read()).empty();
  throw net::Broken("the client left");
}

os::Task<> serve_associate(Link& link) {
  std::unique_ptr<UdpRelay> relay;
  Status status = Status::succeeded;
  try {
    relay = co_await open_relay(link);
  } catch (const Refused&) {
    status = Status::not_allowed;
  } catch (const std::runtime_error& error) {
    os::log_warning(std::string("proxy: cannot relay UDP: ") + error.what());
    status = Status::failed;
  }
  if (!relay) co_return co_await refuse(link, status);
  const std::string reply = socks::request_reply(status, relay->address());
  co_await link.client().write(reply);
  const std::function<void()> stop = [&] {
    relay->stop();
    link.close();
  };
  co_await os::both(relay->run(), throw_when_ended(link.client()), stop);
}

}  // namespace

os::Task<> serve_socks(Link& link) {
  std::optional<socks::Request> request;
  std::optional<Status> fault;
  try {
    request = co_await shake_hands(link);
  } catch (const socks::Malformed& error) {
    fault = error.status();
  }
  if (fault) {
    co_await refuse(link, *fault);
  } else if (!request) {
    co_await net::linger(link.client());
  } else if (request->command == socks::Command::associate) {
    co_await serve_associate(link);
  } else if (request->command != socks::Command::connect) {
    co_await refuse(link, Status::command_not_supported);
  } else if (request->destination) {
    co_await serve_connect(link, *request->destination);
  } else {
    co_await refuse(link, Status::host_unreachable);
  }
}

}  // namespace sandcell::proxy
