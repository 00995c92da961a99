#pragma once

#include <memory>

#include "server/transport/http/protocol_sessions.hpp"

// Takes the answer to one POST to its client: as plain JSON if it comes quickly, and otherwise in
// an event stream, which a proxy keeps open.
namespace sandcell::server {

// `session` is null if there is none, and the stream cannot be resumed then. Also returns
// when the client has gone, or has resumed the stream elsewhere.
os::Task<> deliver(Peer& peer, std::shared_ptr<Answer> answer,
                   std::shared_ptr<ProtocolSession> session);

// Goes on with the stream that the Last-Event-ID header names. Throws net::BadMessage if it has
// nothing more to give.
os::Task<> resume(Peer& peer, std::shared_ptr<ProtocolSession> session);

}  // namespace sandcell::server
