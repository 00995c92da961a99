#pragma once

#include <memory>
#include <string>

#include "protocol/tool.hpp"
#include "recording/sink.hpp"
#include "runner/session/session.hpp"
#include "server/placement/launcher_command.hpp"

namespace sandcell::server {

struct Destination {
  Launcher launcher;
  protocol::Json assignment;
  policy::OutputSettings output;
};

// A session on another machine. It asks for no job before its first cell, and for a new one after
// a loss. It is recorded if there is a sink.
std::shared_ptr<runner::Session> make_placed_session(Destination destination,
                                                     std::unique_ptr<recording::Sink> sink);

}  // namespace sandcell::server
