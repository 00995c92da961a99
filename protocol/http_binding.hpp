#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "protocol/message.hpp"

// What Streamable HTTP asks of a POST beyond its body.
namespace sandcell::protocol {

// MCP-Protocol-Version, Mcp-Method and Mcp-Name. Empty if absent.
struct McpHeaders {
  std::string_view version;
  std::string_view method;
  std::string_view name;
};

struct HttpRefusal {
  int status;
  Invalid reason;
};

// Whether the headers or the body ask for a revision that has no protocol sessions.
bool is_stateless(const McpHeaders& headers, const Incoming& incoming);

// Why the POST must not be served.
std::optional<HttpRefusal> http_refusal(const McpHeaders& headers, const Incoming& incoming);

bool is_initialize(const Incoming& incoming);
std::vector<Id> request_ids(const Incoming& incoming);

}  // namespace sandcell::protocol
