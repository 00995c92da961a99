#pragma once

#include <string_view>

#include "server/transport/http/peer.hpp"
#include "server/transport/http/protocol_sessions.hpp"

// HTTP+SSE: one stream carries every answer, and names the route for requests. Each serves the
// peer's current request, or throws net::BadMessage before it has responded.
namespace sandcell::server {

inline constexpr std::string_view sse_message_path = "/messages";

os::Task<> get_sse_stream(Peer& peer, ProtocolSessions& sessions);
os::Task<> post_sse_message(Peer& peer, ProtocolSessions& sessions);

}  // namespace sandcell::server
