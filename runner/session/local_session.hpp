#pragma once

#include <memory>

#include "recording/sink.hpp"
#include "runner/session/session.hpp"
#include "runner/session/session_setup.hpp"

namespace sandcell::runner {

// A session on this machine. It starts no process before its first cell.
// It is recorded if there is a sink. Throws if its storage cannot be made.
std::shared_ptr<Session> make_local_session(std::shared_ptr<const SessionSetup> setup,
                                            std::unique_ptr<recording::Sink> sink = nullptr);

}  // namespace sandcell::runner
