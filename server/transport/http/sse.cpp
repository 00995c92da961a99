#include "server/transport/http/sse.hpp"

#include "server/transport/http/messages.hpp"

namespace sandcell::server {
namespace {

constexpr auto transport = ProtocolSessions::Transport::sse;
constexpr std::string_view session_parameter = "?session_id=";

// An EventSource that reconnects sends the id back, and so finds its session again.
std::string endpoint_event(const std::string& id) {
  return "event: endpoint\ndata: " + std::string(sse_message_path) +
         std::string(session_parameter) + id + "\nid: " + id + "\n\n";
}

std::string_view session_id_in(std::string_view target) {
  const std::size_t start = target.find(session_parameter);
  if (start == std::string_view::npos) return {};
  target.remove_prefix(start + session_parameter.size());
  return target.substr(0, target.find('&'));
}

os::Task<> send_events(Peer& peer, const ProtocolSession& session) {
  EventQueue& events = *session.events;
  co_await peer.begin_events();
  co_await peer.send_event(endpoint_event(session.id));
  while (events.read_by(peer) && !peer.gone()) {
    if (!events.empty()) {
      co_await peer.send_event(message_event(events.front()));
      if (events.read_by(peer)) events.pop();
    } else if (events.ended()) {
      break;
    } else {
      co_await peer.wait();
    }
  }
  co_await peer.end_events();
}

}  // namespace

os::Task<> get_sse_stream(Peer& peer, ProtocolSessions& sessions) {
  if (peer.head().has_body) throw net::BadMessage("this request takes no body");
  auto session = sessions.find(transport, peer.header("Last-Event-ID"));
  if (!session) session = sessions.open(transport);
  session->events->attach(peer);
  try {
    co_await send_events(peer, *session);
  } catch (const std::exception&) {
    peer.close();
  }
  if (!session->events->read_by(peer)) co_return;
  session->events->detach();
  sessions.stream_dropped(session);
}

os::Task<> post_sse_message(Peer& peer, ProtocolSessions& sessions) {
  protocol::Incoming incoming = co_await read_message(peer, sessions.tenant());
  const auto session = sessions.find(transport, session_id_in(peer.head().target));
  if (!session) throw_unknown_session();
  if (session->events->congested()) {
    throw net::BadMessage("too many answers are unread; read the event stream first", 429);
  }
  session->connection->receive(std::move(incoming), session->events);
  if (!session->events->has_reader()) session->connection->leave_all();
  co_await peer.respond(202);
}

}  // namespace sandcell::server
