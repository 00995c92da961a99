#pragma once

#include <string>

#include "protocol/tool.hpp"
#include "runner/output/outcome.hpp"
#include "runner/session/session.hpp"

// What a gateway and the far side of a placement say to each other over MCP. Both are the same
// version of sandcell. See docs/cluster.md.
namespace sandcell::server::dispatch {

// The far side's tools.
inline constexpr const char* assign = "assign";
inline constexpr const char* send = "send";
inline constexpr const char* leave = "leave";    // The client of call `ticket` has gone.
inline constexpr const char* status = "status";  // Also shows that the far side is alive.

// Its notifications.
inline constexpr const char* entries = "notifications/sandcell/entries";
inline constexpr const char* leaving = "notifications/sandcell/leaving";

// Goes before the content of every result. The entries ride along because a second small write
// would wait 40 ms for TCP.
struct Preface {
  bool busy = false;
  std::string entries;  // Lines of the journal.
};

struct Answer {
  Preface preface;
  runner::Outcome outcome;  // Its notices have become text.
};

// A JSON-RPC message, without its line break.
std::string encode(protocol::Json message);

protocol::Json to_arguments(const runner::Request& request);

protocol::ToolResult with_preface(const Preface& preface, protocol::ToolResult result);

// From a JSON-RPC response. Throws std::exception if it is malformed.
Answer read_answer(protocol::Json& response);

}  // namespace sandcell::server::dispatch
