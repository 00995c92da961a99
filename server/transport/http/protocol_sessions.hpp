#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "server/tools/tenant.hpp"
#include "server/transport/connection.hpp"
#include "server/transport/http/mailbox.hpp"

namespace sandcell::server {

// An MCP connection that spans HTTP requests.
struct ProtocolSession {
  std::string id;  // Unguessable.
  std::shared_ptr<Connection> connection;
  os::Clock::time_point last_used = os::Clock::now();

  std::shared_ptr<EventQueue> events;  // Only in HTTP+SSE.

  // Only in Streamable HTTP: the streams that a client may resume, by number.
  std::map<std::uint64_t, std::shared_ptr<Answer>> streams;
  std::uint64_t streams_begun = 0;
  std::uint64_t events_sent = 0;
};

// One tenant's protocol sessions, so that an id means nothing with another token.
class ProtocolSessions {
 public:
  enum class Transport : std::uint8_t { streamable, sse };

  explicit ProtocolSessions(std::shared_ptr<Tenant> tenant) : tenant_(std::move(tenant)) {}

  Tenant& tenant() const { return *tenant_; }

  // At the limit, ends the oldest that holds nothing. Throws net::BadMessage if there is none.
  std::shared_ptr<ProtocolSession> open(Transport transport);

  // Null if there is none.
  std::shared_ptr<ProtocolSession> find(Transport transport, std::string_view id);

  // Waiting calls are answered, and then the session's stream ends.
  void close(const std::shared_ptr<ProtocolSession>& session);
  void close_all();

  // The event stream of an HTTP+SSE session has lost its reader. The session ends, but not while a
  // cell runs or an answer waits: until shortly after, its client may come back.
  void stream_dropped(const std::shared_ptr<ProtocolSession>& session);

 private:
  void make_room();
  void schedule_expiry(os::Clock::duration delay);
  void expire();

  std::shared_ptr<Tenant> tenant_;
  std::map<std::string, std::shared_ptr<ProtocolSession>, std::less<>> sessions_;
  os::Timer expiry_;
  os::Clock::time_point next_expiry_ = os::Clock::time_point::max();
};

}  // namespace sandcell::server
