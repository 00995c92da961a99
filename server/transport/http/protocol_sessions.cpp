#include "server/transport/http/protocol_sessions.hpp"

#include <algorithm>
#include <vector>

#include "os/random.hpp"

namespace sandcell::server {
namespace {

using namespace std::chrono_literals;
using os::Clock;

constexpr std::size_t most_sessions = 1024;
constexpr Clock::duration time_to_reconnect = 5s;  // An EventSource tries again after 3.
constexpr Clock::duration slow_check = 1min;
constexpr Clock::duration quick_check = 1s;

// A protocol session outlives its interpreters, so that a returning agent learns from a result
// that they are gone. After a 404 its client would start afresh and tell it nothing.
constexpr Clock::duration time_to_return = 24h;

bool is_working(const ProtocolSession& session) {
  return !session.connection->idle() || session.connection->toolbox().busy();
}

bool has_stream(const ProtocolSession& session) {
  return session.events && session.events->has_reader();
}

}  // namespace

std::shared_ptr<ProtocolSession> ProtocolSessions::open(Transport transport) {
  if (sessions_.size() >= most_sessions) make_room();
  auto session = std::make_shared<ProtocolSession>();
  session->id = os::random_hex(16);
  session->connection = std::make_shared<Connection>(tenant_->connect());
  if (transport == Transport::sse) session->events = std::make_shared<EventQueue>();
  sessions_.emplace(session->id, session);
  schedule_expiry(slow_check);
  return session;
}

std::shared_ptr<ProtocolSession> ProtocolSessions::find(Transport transport, std::string_view id) {
  const auto found = sessions_.find(id);
  if (found == sessions_.end() ||
      (found->second->events != nullptr) != (transport == Transport::sse)) {
    return nullptr;
  }
  found->second->last_used = Clock::now();
  return found->second;
}

void ProtocolSessions::close(const std::shared_ptr<ProtocolSession>& session) {
  session->connection->close();
  if (const auto events = session->events) {
    session->connection->on_idle([events] { events->end(); });
    if (session->connection->idle()) events->end();
  }
  sessions_.erase(session->id);
}

void ProtocolSessions::close_all() {
  for (const auto& [id, session] : std::exchange(sessions_, {})) close(session);
  expiry_.cancel();
}

void ProtocolSessions::stream_dropped(const std::shared_ptr<ProtocolSession>& session) {
  Toolbox& toolbox = session->connection->toolbox();
  const bool holds_nothing =
      !toolbox.has_session() && !is_working(*session) && session->events->empty();
  if (session->events->ended() || holds_nothing) return close(session);
  toolbox.set_aside();
  session->connection->leave_all();
  session->last_used = Clock::now();
  schedule_expiry(quick_check);
}

void ProtocolSessions::make_room() {
  std::shared_ptr<ProtocolSession> oldest;
  for (const auto& [id, session] : sessions_) {
    if (oldest && oldest->last_used <= session->last_used) continue;
    const Connection& connection = *session->connection;
    if (connection.idle() && !connection.toolbox().has_session() && !has_stream(*session)) {
      oldest = session;
    }
  }
  if (!oldest) {
    throw net::BadMessage(
        "this token has " + std::to_string(most_sessions) + " connections in use; end one", 429);
  }
  close(oldest);
}

void ProtocolSessions::schedule_expiry(Clock::duration delay) {
  if (Clock::now() + delay >= next_expiry_) return;
  next_expiry_ = Clock::now() + delay;
  expiry_.after(delay, [this] { expire(); });
}

void ProtocolSessions::expire() {
  next_expiry_ = Clock::time_point::max();
  const Clock::duration idle_time = tenant_->launch().settings.server.idle_time + time_to_return;
  const auto now = Clock::now();
  std::vector<std::shared_ptr<ProtocolSession>> expired;
  for (const auto& [id, session] : sessions_) {
    if (is_working(*session) || has_stream(*session)) session->last_used = now;
    const bool dropped = session->events && !has_stream(*session);
    if (now - session->last_used >= (dropped ? time_to_reconnect : idle_time)) {
      expired.push_back(session);
    } else {
      schedule_expiry(dropped ? quick_check : slow_check);
    }
  }
  for (const auto& session : expired) close(session);
}

}  // namespace sandcell::server
