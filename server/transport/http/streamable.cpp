#include "server/transport/http/streamable.hpp"

#include "protocol/http_binding.hpp"
#include "server/transport/http/delivery.hpp"
#include "server/transport/http/messages.hpp"

namespace sandcell::server {
namespace {

constexpr auto transport = ProtocolSessions::Transport::streamable;
constexpr std::string_view session_header = "Mcp-Session-Id";

protocol::McpHeaders mcp_headers(const Peer& peer) {
  const auto only = [&](const std::string& name) {
    if (peer.head().headers.count(name) > 1) throw net::BadMessage(name + " is given twice");
    return peer.header(name);
  };
  return {only("MCP-Protocol-Version"), only("Mcp-Method"), only("Mcp-Name")};
}

std::shared_ptr<ProtocolSession> session_of(const Peer& peer, ProtocolSessions& sessions) {
  const std::string_view id = peer.header(session_header);
  if (id.empty()) throw net::BadMessage("Mcp-Session-Id is missing; send initialize to get one");
  auto session = sessions.find(transport, id);
  if (!session) throw_unknown_session();
  return session;
}

std::shared_ptr<ProtocolSession> begin_session(Peer& peer, ProtocolSessions& sessions) {
  auto session = sessions.open(transport);
  peer.set_header(session_header, session->id);
  return session;
}

// Only a stateless revision takes a closed response for a cancellation.
std::shared_ptr<Answer> make_answer(const std::shared_ptr<Connection>& connection,
                                    const std::vector<protocol::Id>& ids) {
  return std::make_shared<Answer>([weak = std::weak_ptr(connection), ids] {
    const auto live = weak.lock();
    if (!live) return;
    for (const protocol::Id& id : ids) {
      protocol::is_stateless(live->revision()) ? live->cancel(id) : live->leave(id);
    }
  });
}

// `session` is null in a stateless revision.
os::Task<> exchange(Peer& peer, std::shared_ptr<Connection> connection,
                    std::shared_ptr<ProtocolSession> session, protocol::Incoming incoming) {
  const std::vector<protocol::Id> ids = protocol::request_ids(incoming);
  const bool refused_batch = std::holds_alternative<protocol::Batch>(incoming.content) &&
                             !protocol::has_batches(connection->revision());
  const auto answer = make_answer(connection, ids);
  connection->receive(std::move(incoming), answer);
  if (refused_batch) {
    co_await peer.respond(400, "application/json", answer->reply());
  } else if (ids.empty() && answer->reply().empty()) {
    co_await peer.respond(202);
  } else {
    co_await deliver(peer, answer, std::move(session));
  }
}

}  // namespace

os::Task<> post_to_mcp(Peer& peer, ProtocolSessions& sessions) {
  protocol::Incoming incoming = co_await read_message(peer, sessions.tenant());
  const protocol::McpHeaders headers = mcp_headers(peer);
  if (const auto refusal = protocol::http_refusal(headers, incoming)) {
    co_await respond_with_error(peer, refusal->status, refusal->reason);
  } else if (protocol::is_stateless(headers, incoming)) {
    const auto connection = std::make_shared<Connection>(sessions.tenant().connect_statelessly(),
                                                         protocol::Revision::v2026_07_28);
    co_await exchange(peer, connection, nullptr, std::move(incoming));
  } else {
    const auto session = protocol::is_initialize(incoming) ? begin_session(peer, sessions)
                                                           : session_of(peer, sessions);
    co_await exchange(peer, session->connection, session, std::move(incoming));
  }
}

os::Task<> get_from_mcp(Peer& peer, ProtocolSessions& sessions) {
  co_await peer.read_body();
  if (!peer.header(session_header).empty()) {
    const auto session = session_of(peer, sessions);
    if (!peer.header("Last-Event-ID").empty()) {
      co_await resume(peer, session);
      co_return;
    }
  }
  peer.set_header("Allow", "POST, DELETE");
  throw net::BadMessage("there is no stream to listen to here; POST, or use /sse", 405);
}

os::Task<> delete_from_mcp(Peer& peer, ProtocolSessions& sessions) {
  if (peer.header(session_header).empty()) {
    peer.set_header("Allow", "POST");
    throw net::BadMessage("without Mcp-Session-Id there is nothing to end", 405);
  }
  sessions.close(session_of(peer, sessions));
  return peer.respond(200);
}

}  // namespace sandcell::server
