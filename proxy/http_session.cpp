#include "proxy/http_session.hpp"

#include "net/tls.hpp"
#include "proxy/error_response.hpp"
#include "proxy/exchange.hpp"
#include "proxy/request_check.hpp"

namespace sandcell::proxy {
namespace {

constexpr char tls_handshake = 0x16;
constexpr std::chrono::seconds patience_for_http{5};

// Tells why a tunnel that the proxy reads leads nowhere, if it ends or stays without a request.
// That is all that shows of a protocol in which the server speaks first.
class HttpExpected {
 public:
  HttpExpected(Gate& gate, const Destination& destination)
      : gate_(gate), authority_(destination.authority()) {
    timer_.after(patience_for_http, [this] { report_if_unmet(); });
  }

  void meet() { is_settled_ = true; }

  void report_if_unmet() {
    if (std::exchange(is_settled_, true)) return;
    gate_.report({.action = "a tunnel to " + authority_ + " that brought no HTTP request",
                  .rule = "the HTTP rules or credentials for that host",
                  .instead = "Use HTTP/1.1, over TLS or not"});
  }

 private:
  Gate& gate_;
  std::string authority_;
  os::Timer timer_;
  bool is_settled_ = false;
};

os::Task<bool> read_request(Link& link, net::HttpReader& request) {
  const net::Deadline deadline(link.client(), link.gate().bounds.request_time);
  co_return co_await request.read_head();
}

os::Task<Destination> open_connect(Link& link, const net::Head& request) {
  const auto destination = parse_authority(request.target, 0);
  if (!destination || request.has_body) {
    throw net::BadMessage("CONNECT needs HOST:PORT, and no body");
  }
  if (request.headers.count("Host") > 0 &&
      parse_authority(request.headers.get("Host"), destination->port) != destination) {
    throw net::BadMessage("the Host header does not match " + destination->authority());
  }
  co_await open_tunnel(link, *destination, policy::Tunnel::connect);
  co_return *destination;
}

// Returns the destination of a CONNECT that is now open, or nothing once the connection is over.
os::Task<std::optional<Destination>> serve_requests(Link& link, net::Channel& client,
                                                    std::optional<Inspected> tunnel,
                                                    HttpExpected* expected) {
  std::string failure;
  for (bool more = true; more;) {
    net::HttpReader request(client, net::HttpParser::Kind::request);
    Exchange exchange(link, client, request);
    try {
      more = co_await read_request(link, request);
      if (!more) break;
      if (expected != nullptr) expected->meet();
      if (request.head().method == "CONNECT" && !tunnel) {
        co_return co_await open_connect(link, request.head());
      }
      Url url = admit_request(link.gate(), request.head(), tunnel);
      more = co_await exchange.run(std::move(url));
    } catch (const Refused& refusal) {
      failure = refusal_response(refusal);
    } catch (const net::BadMessage& error) {
      if (!exchange.has_answered()) Gate::note_denied("a request", error.what());
      failure = failure_response(error.status(), error);
    } catch (const net::Broken& error) {
      failure = failure_response(502, error);
    }
    if (failure.empty()) continue;
    if (expected != nullptr) expected->report_if_unmet();
    if (exchange.has_answered()) co_return std::nullopt;
    co_await client.write(failure);
    more = false;
  }
  co_await net::linger(client);
  co_return std::nullopt;
}

os::Task<> inspect_tunnel(Link& link, Destination destination, HttpExpected* expected) {
  Gate& gate = link.gate();
  const char first = co_await link.peek();
  std::unique_ptr<net::Channel> secured;
  if (first == tls_handshake && gate.authority) {
    const net::Deadline deadline(link.client(), gate.bounds.request_time);
    SSL_CTX* const identity = gate.authority->identity_for(destination.host);
    secured = co_await net::TlsChannel::accept(link.client(), identity);
  }
  const std::optional<Inspected> tunnel = Inspected{std::move(destination), secured != nullptr};
  net::Channel& client = secured ? *secured : link.client();
  co_await serve_requests(link, client, tunnel, expected);
}

}  // namespace

os::Task<> serve_http(Link& link) {
  const auto destination = co_await serve_requests(link, link.client(), std::nullopt, nullptr);
  if (!destination) co_return;
  co_await link.client().write("HTTP/1.1 200 Connection established\r\n\r\n");
  co_await run_tunnel(link, *destination);
}

os::Task<> open_tunnel(Link& link, Destination destination, policy::Tunnel kind) {
  Gate& gate = link.gate();
  gate.check(policy::explain_connection(*gate.policy, destination.host));
  gate.check(policy::explain_tunnel(*gate.policy, destination.host, kind));
  link.drop_server();
  if (policy::is_inspected(*gate.policy, destination.host)) co_return;
  const std::string action = "a tunnel to " + destination.authority();
  co_await link.dial(destination, Link::Use::tunnel, action);
}

os::Task<> run_tunnel(Link& link, Destination destination) {
  Gate& gate = link.gate();
  if (!policy::is_inspected(*gate.policy, destination.host)) {
    co_return co_await net::splice(link.client(), link.server());
  }
  HttpExpected expected(gate, destination);
  try {
    co_await inspect_tunnel(link, std::move(destination), &expected);
  } catch (const net::Broken&) {
    expected.report_if_unmet();
    throw;
  }
  expected.report_if_unmet();
}

}  // namespace sandcell::proxy
