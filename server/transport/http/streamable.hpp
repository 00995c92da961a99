#pragma once

#include "server/transport/http/peer.hpp"
#include "server/transport/http/protocol_sessions.hpp"

// Streamable HTTP, with and without protocol sessions. Each serves the peer's current request, or
// throws net::BadMessage before it has responded.
namespace sandcell::server {

os::Task<> post_to_mcp(Peer& peer, ProtocolSessions& sessions);

// Only resumes a stream: we send nothing unasked.
os::Task<> get_from_mcp(Peer& peer, ProtocolSessions& sessions);

os::Task<> delete_from_mcp(Peer& peer, ProtocolSessions& sessions);

}  // namespace sandcell::server
