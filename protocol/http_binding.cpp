#include "protocol/http_binding.hpp"

#include "protocol/base64.hpp"
#include "protocol/request.hpp"

namespace sandcell::protocol {
namespace {

template <typename Kind>
const Kind* single(const Incoming& incoming) {
  return std::get_if<Kind>(std::get_if<Message>(&incoming.content));
}

bool names_stateless(std::string_view version) {
  const auto revision = revision_named(version);
  return revision && is_stateless(*revision);
}

// A name that would not survive as a header travels in base64, and any other may.
bool carries(std::string_view header, std::string_view name) {
  std::string encoded = "=?base64?";
  append_base64(encoded, name);
  return header == name || header == encoded + "?=";
}

Error mismatch(const std::string& header, std::string_view body) {
  return {ErrorCode::header_mismatch,
          "Header mismatch: " + header + " must be \"" + excerpt(body) + "\", as in the body"};
}

Error missing_meta(const std::string& key) {
  return {ErrorCode::invalid_params,
          "Invalid params: \"_meta\" must have \"io.modelcontextprotocol/" + key + "\""};
}

// A gateway may have routed or authorized by the headers, so the body must say the same.
std::optional<Error> stateless_error(const McpHeaders& headers, const Label& body) {
  if (body.version.empty()) return missing_meta("protocolVersion");
  if (headers.version != body.version) return mismatch("MCP-Protocol-Version", body.version);
  if (!revision_named(body.version)) return unsupported_version(body.version);
  if (headers.method != body.method) return mismatch("Mcp-Method", body.method);
  if (body.method == "tools/call" && !carries(headers.name, body.name)) {
    return mismatch("Mcp-Name", body.name);
  }
  if (!body.has_capabilities) return missing_meta("clientCapabilities");
  return std::nullopt;
}

bool is_malformed(const Invalid& invalid) {
  return invalid.error.code == ErrorCode::parse_error ||
         invalid.error.code == ErrorCode::invalid_request;
}

}  // namespace

bool is_stateless(const McpHeaders& headers, const Incoming& incoming) {
  const std::string& version = incoming.label.version;
  return names_stateless(headers.version) || names_stateless(version) ||
         (!version.empty() && !revision_named(version)) ||
         incoming.label.method == "server/discover";
}

std::optional<HttpRefusal> http_refusal(const McpHeaders& headers, const Incoming& incoming) {
  const auto* request = single<Request>(incoming);
  const auto* invalid = single<Invalid>(incoming);
  if (invalid != nullptr && is_malformed(*invalid)) return HttpRefusal{400, *invalid};
  std::optional<Id> id;
  if (request != nullptr) id = request->id;
  if (invalid != nullptr) id = invalid->id;

  if (!is_stateless(headers, incoming)) {
    if (headers.version.empty() || revision_named(headers.version) || is_initialize(incoming)) {
      return std::nullopt;
    }
    return HttpRefusal{400, {id, unsupported_version(headers.version)}};
  }
  if (std::holds_alternative<Batch>(incoming.content)) {
    return HttpRefusal{
        400, {id, {ErrorCode::invalid_request, "Invalid request: this revision has no batches"}}};
  }
  if (!id) return std::nullopt;
  if (auto error = stateless_error(headers, incoming.label)) return HttpRefusal{400, {id, *error}};
  if (invalid == nullptr) return std::nullopt;
  return HttpRefusal{invalid->error.code == ErrorCode::method_not_found ? 404 : 400, *invalid};
}

bool is_initialize(const Incoming& incoming) {
  const auto* request = single<Request>(incoming);
  return request != nullptr && std::holds_alternative<Initialize>(request->method);
}

std::vector<Id> request_ids(const Incoming& incoming) {
  std::vector<Id> ids;
  if (const auto* request = single<Request>(incoming)) ids.push_back(request->id);
  if (const auto* batch = std::get_if<Batch>(&incoming.content)) {
    for (const Message& message : *batch) {
      if (const auto* request = std::get_if<Request>(&message)) ids.push_back(request->id);
    }
  }
  return ids;
}

}  // namespace sandcell::protocol
