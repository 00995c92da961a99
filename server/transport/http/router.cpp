#include "server/transport/http/router.hpp"

#include <array>

#include "server/transport/http/access/prometheus.hpp"
#include "server/transport/http/messages.hpp"
#include "server/transport/http/sse.hpp"
#include "server/transport/http/streamable.hpp"

namespace sandcell::server {
namespace {

os::Task<> get_metrics(Peer& peer, ProtocolSessions& /*sessions*/) {
  return peer.respond(200, prometheus_content_type, prometheus_text(metrics()));
}

struct Route {
  std::string_view path;
  std::string_view method;
  os::Task<> (*serve)(Peer&, ProtocolSessions&);
};

constexpr std::array routes{
    Route{"/mcp", "POST", post_to_mcp},
    Route{"/mcp", "GET", get_from_mcp},
    Route{"/mcp", "DELETE", delete_from_mcp},
    Route{"/sse", "GET", get_sse_stream},
    Route{sse_message_path, "POST", post_sse_message},
    Route{"/metrics", "GET", get_metrics},
};

std::string_view path_of(const Peer& peer) {
  const std::string_view target = peer.head().target;
  const std::string_view path = target.substr(0, target.find('?'));
  return path == "/mcp/" ? "/mcp" : path;
}

const Route& find_route(Peer& peer) {
  std::string allowed;
  for (const Route& route : routes) {
    if (route.path != path_of(peer)) continue;
    if (route.method == peer.head().method) return route;
    allowed.append(allowed.empty() ? "" : ", ").append(route.method);
  }
  if (allowed.empty()) throw net::BadMessage("no such route; MCP is at /mcp and /sse", 404);
  peer.set_header("Allow", allowed);
  throw net::BadMessage("this route takes only " + allowed, 405);
}

// A browser asks this, without a token, before a page from an allowed origin may call.
bool is_preflight(const Peer& peer) {
  return peer.head().method == "OPTIONS" && !peer.header("Origin").empty() &&
         !peer.header("Access-Control-Request-Method").empty();
}

os::Task<> answer_preflight(Peer& peer) {
  peer.set_header("Access-Control-Allow-Methods", "GET, POST, DELETE");
  peer.set_header("Access-Control-Allow-Headers",
                  "Authorization, Content-Type, Last-Event-ID, MCP-Protocol-Version, Mcp-Method, "
                  "Mcp-Name, Mcp-Session-Id");
  return peer.respond(204);
}

}  // namespace

Router::Router(const HttpOptions& options, std::shared_ptr<const Launch> launch, Site site)
    : site_(std::move(site)),
      tenants_(options, std::move(launch),
               [this](const std::shared_ptr<Tenant>& tenant) { dismiss(tenant); }) {}

os::Task<> Router::serve(Peer& peer) {
  const auto forget = [this](Peer* ended) { last_tenants_.erase(ended); };
  const std::unique_ptr<Peer, decltype(forget)> registration(&peer, forget);
  for (;;) {
    std::optional<net::BadMessage> refusal;
    try {
      const bool more = co_await peer.next_request();
      if (!more) co_return;
      co_await route(peer);
    } catch (const net::BadMessage& error) {
      refusal = error;
    }
    if (refusal) co_await respond_with_error(peer, refusal->status(), refusal->what());
  }
}

void Router::close() {
  tenants_.close_all();
  for (const auto& [tenant, sessions] : sessions_) sessions->close_all();
}

os::Task<> Router::route(Peer& peer) {
  const std::string& method = peer.head().method;
  if (path_of(peer) == "/healthz" && (method == "GET" || method == "HEAD")) {
    return peer.respond(200, "text/plain", "ok\n");  // Whatever Host a probe sends.
  }
  check_site(peer);
  if (is_preflight(peer)) return answer_preflight(peer);
  return route_for(peer, authenticate(peer));
}

void Router::check_site(Peer& peer) const {
  for (const std::string name : {"Host", "Origin", "Authorization"}) {
    if (peer.head().headers.count(name) > 1) throw net::BadMessage(name + " is given twice");
  }
  const std::string_view origin = peer.header("Origin");
  if (const auto refusal = site_refusal(site_, peer.header("Host"), origin)) {
    throw net::BadMessage(*refusal, 403);
  }
  if (origin.empty()) return;
  peer.set_header("Access-Control-Allow-Origin", origin);
  peer.set_header("Access-Control-Expose-Headers", "Mcp-Session-Id");
  peer.set_header("Vary", "Origin");
}

std::shared_ptr<Tenant> Router::authenticate(Peer& peer) {
  auto tenant = tenants_.find(peer.header("Authorization"));
  if (!tenant || tenant->closed()) {
    peer.set_header("WWW-Authenticate", "Bearer");
    throw net::BadMessage("send a valid token, as \"Authorization: Bearer TOKEN\"", 401);
  }
  last_tenants_[&peer] = tenant.get();
  return tenant;
}

os::Task<> Router::route_for(Peer& peer, std::shared_ptr<Tenant> tenant) {
  auto& known = sessions_[tenant.get()];
  if (!known) known = std::make_shared<ProtocolSessions>(std::move(tenant));
  const std::shared_ptr<ProtocolSessions> sessions = known;  // The token may go meanwhile.
  co_await find_route(peer).serve(peer, *sessions);
}

void Router::dismiss(const std::shared_ptr<Tenant>& tenant) {
  if (const auto entry = sessions_.extract(tenant.get())) entry.mapped()->close_all();
  for (const auto& [peer, last] : last_tenants_) {
    if (last == tenant.get()) peer->close_after_response();
  }
}

}  // namespace sandcell::server
