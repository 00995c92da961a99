#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "protocol/id.hpp"
#include "protocol/revision.hpp"
#include "protocol/tool.hpp"

// What a client may send, as values.
namespace sandcell::protocol {

enum class ErrorCode : std::int16_t {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  header_mismatch = -32020,
  unsupported_version = -32022,
  overloaded = -32000,  // Ours, from the range that JSON-RPC leaves to servers.
};

struct Error {
  ErrorCode code;
  std::string message;
  std::optional<Json> data;
};

struct Initialize {
  Revision revision;  // Already negotiated.
};
struct Discover {};
struct Ping {};
struct ListTools {};
struct CallTool {
  ToolCall call;
  std::optional<Id> progress_token;
};
using Method = std::variant<Initialize, Discover, Ping, ListTools, CallTool>;

struct Request {
  Id id;
  std::optional<Revision> revision;  // From `_meta`; it overrides that of the handshake.
  Method method;
};

struct Cancel {
  Id id;
};

// A response, or a notification that asks nothing of us.
struct Ignored {};

// Answered with this error.
struct Invalid {
  std::optional<Id> id;
  Error error;
};

using Message = std::variant<Ignored, Request, Cancel, Invalid>;
using Batch = std::vector<Message>;  // Never empty.

// What HTTP headers repeat of a single message, as it was written. Empty where it has no text.
struct Label {
  std::string method;
  std::string name;
  std::string version;
  bool has_capabilities = false;
};

// One line of stdin, or one HTTP body.
struct Incoming {
  std::variant<Message, Batch> content;
  std::size_t bytes = 0;
  Label label;
};

// Whatever is wrong with `text` comes back as an Invalid message.
Incoming parse(std::string_view text);

// Stands for a message that was too long to keep.
Incoming oversized(std::optional<Id> id);

}  // namespace sandcell::protocol
