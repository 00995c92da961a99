#include "protocol/reply.hpp"

#include <utility>

#include "protocol/base64.hpp"

namespace sandcell::protocol {
namespace {

// A stray byte in a tool's text must not cost the whole answer.
std::string dump(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string open_result(const Id& id) {
  return R"({"jsonrpc":"2.0","id":)" + id.json() + R"(,"result":)";
}

std::string reply(const Id& id, const Json& result) { return open_result(id) + dump(result) + '}'; }

// The tools depend on the launch directory and its configuration, so nobody may keep or share them.
Json uncached(Json result) {
  result["resultType"] = "complete";
  result["ttlMs"] = 0;
  result["cacheScope"] = "private";
  return result;
}

Json identity(const ServerDescription& server) {
  return {{"name", "sandcell"}, {"version", server.version}};
}

// What `initialize` and `server/discover` both say.
Json introduction(const ServerDescription& server) {
  Json result;
  result["capabilities"]["tools"] = Json::object();
  for (const std::string& name : server.experimental_capabilities) {
    result["capabilities"]["experimental"][name] = Json::object();
  }
  if (!server.instructions.empty()) result["instructions"] = server.instructions;
  return result;
}

Json describe(const ToolDefinition& tool, Revision revision) {
  Json result{
      {"name", tool.name}, {"description", tool.description}, {"inputSchema", tool.input_schema}};
  if (tool.annotations && has_annotations(revision)) {
    result["annotations"] = {{"readOnlyHint", tool.annotations->read_only},
                             {"destructiveHint", tool.annotations->destructive},
                             {"idempotentHint", tool.annotations->idempotent},
                             {"openWorldHint", tool.annotations->open_world}};
  }
  return result;
}

void append_content(std::string& out, Text& text) {
  out += R"({"type":"text","text":)";
  out += dump(std::move(text.text));
  out += '}';
}

void append_content(std::string& out, const Png& image) {
  out += R"({"type":"image","mimeType":"image/png","data":")";
  append_base64(out, image.bytes);
  out += R"("})";
}

}  // namespace

std::string initialize_reply(const Id& id, Revision revision, const ServerDescription& server) {
  Json result = introduction(server);
  result["protocolVersion"] = name_of(revision);
  result["serverInfo"] = identity(server);
  return reply(id, result);
}

std::string discover_reply(const Id& id, const ServerDescription& server) {
  Json result = uncached(introduction(server));
  result["supportedVersions"] = supported_versions();
  result["_meta"]["io.modelcontextprotocol/serverInfo"] = identity(server);
  return reply(id, result);
}

std::string ping_reply(const Id& id) { return reply(id, Json::object()); }

std::string list_reply(const Id& id, Revision revision, const std::vector<ToolDefinition>& tools) {
  Json result{{"tools", Json::array()}};
  for (const ToolDefinition& tool : tools) result["tools"].push_back(describe(tool, revision));
  if (is_stateless(revision)) result = uncached(std::move(result));
  return reply(id, result);
}

// Written directly: this is the hot path, and megabytes of base64 need no escaping.
std::string call_reply(const Id& id, Revision revision, ToolResult result) {
  std::string out = open_result(id) + R"({"content":[)";
  for (auto& block : result.content) {
    if (out.back() != '[') out += ',';
    std::visit([&out](auto& content) { append_content(out, content); }, block);
  }
  out += result.is_error ? R"(],"isError":true)" : R"(],"isError":false)";
  if (is_stateless(revision)) out += R"(,"resultType":"complete")";
  out += "}}";
  return out;
}

std::string error_reply(const std::optional<Id>& id, Revision revision, const Error& error) {
  Json body{{"code", static_cast<int>(error.code)}, {"message", error.message}};
  if (error.data) body["data"] = *error.data;
  std::string out = R"({"jsonrpc":"2.0",)";
  if (id) {
    out += R"("id":)" + id->json() + ',';
  } else if (!omits_unknown_id(revision)) {
    out += R"("id":null,)";
  }
  return out + R"("error":)" + dump(body) + '}';
}

std::string batch_reply(const std::vector<std::string>& replies) {
  std::string out = "[";
  for (const std::string& member : replies) {
    if (out.size() > 1) out += ',';
    out += member;
  }
  out += ']';
  return out;
}

std::string progress_notification(const Id& token, std::chrono::seconds waited) {
  return R"({"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":)" +
         token.json() + R"(,"progress":)" + std::to_string(waited.count()) + "}}";
}

Json supported_versions() {
  Json names = Json::array();
  for (const Revision revision : revisions_newest_first) names.push_back(name_of(revision));
  return names;
}

}  // namespace sandcell::protocol
