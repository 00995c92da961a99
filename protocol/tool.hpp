#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace sandcell::protocol {

using Json = nlohmann::json;

// Hints for a client, which decides from them whether to ask its user.
struct ToolAnnotations {
  bool read_only = false;
  bool destructive = true;
  bool idempotent = false;
  bool open_world = true;
};

struct ToolDefinition {
  std::string name;
  std::string description;
  Json input_schema;
  std::optional<ToolAnnotations> annotations;
};

struct ToolCall {
  std::string name;
  Json arguments;  // Always an object.
  Json meta;       // The request's _meta; always an object.
};

struct Text {
  std::string text;
};
struct Png {
  std::string bytes;  // Not yet in base64.
};

struct ToolResult {
  std::vector<std::variant<Text, Png>> content;
  bool is_error = false;
};

// What the server says of itself in `initialize` and `server/discover`.
struct ServerDescription {
  std::string version;
  std::string instructions;
  std::vector<std::string> experimental_capabilities;
};

}  // namespace sandcell::protocol
