#pragma once

#include <string>

#include "protocol/message.hpp"
#include "server/tools/tenant.hpp"
#include "server/transport/http/peer.hpp"

// JSON-RPC in HTTP bodies and events, for both transports.
namespace sandcell::server {

// Throws net::BadMessage, also if the tenant was closed while the body came.
os::Task<protocol::Incoming> read_message(Peer& peer, const Tenant& tenant);

os::Task<> respond_with_error(Peer& peer, int status, const protocol::Invalid& reason);
os::Task<> respond_with_error(Peer& peer, int status, const std::string& reason);

std::string message_event(const std::string& json);

// A 404, which tells a client to connect again.
[[noreturn]] void throw_unknown_session();

}  // namespace sandcell::server
