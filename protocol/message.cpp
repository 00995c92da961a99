#include "protocol/message.hpp"

#include <utility>

#include "protocol/limits.hpp"
#include "protocol/outline.hpp"
#include "protocol/request.hpp"

namespace sandcell::protocol {
namespace {

Message invalid(std::optional<Id> id, const std::string& reason) {
  return Invalid{std::move(id), {ErrorCode::invalid_request, "Invalid request: " + reason}};
}

Message over_limit(std::optional<Id> id, std::size_t limit, const std::string& unit) {
  return invalid(std::move(id), "a message may have at most " + std::to_string(limit) + " " + unit);
}

std::optional<Id> id_at(const Json& object, std::string_view key) {
  const auto found = object.find(key);
  return found == object.end() ? std::nullopt : Id::from(*found);
}

// A notification gets no answer, not even when its params are wrong.
Message parse_notification(std::string_view method, const Json& params) {
  if (method != "notifications/cancelled") return Ignored{};
  if (auto id = id_at(params, "requestId")) return Cancel{std::move(*id)};
  return Ignored{};
}

Message parse_message(Json& object) {
  if (!object.is_object()) return invalid(std::nullopt, "a message must be a JSON object");
  // Answering a response, however malformed, could start an endless exchange of errors.
  if (!object.contains("method") && (object.contains("result") || object.contains("error"))) {
    return Ignored{};
  }
  auto id = id_at(object, "id");
  if (object["jsonrpc"] != "2.0") return invalid(std::move(id), R"("jsonrpc" must be "2.0")");
  const auto* method = object["method"].get_ptr<const std::string*>();
  if (method == nullptr) return invalid(std::move(id), R"("method" must be a string)");

  Json& params = object["params"];
  if (!object.contains("id")) return parse_notification(*method, params);
  if (!id) return invalid(std::nullopt, R"("id" must be a string or an integer)");
  if (params.is_null()) params = Json::object();
  if (!params.is_object()) {
    return Invalid{std::move(id),
                   {ErrorCode::invalid_params, R"(Invalid params: "params" must be an object)"}};
  }
  return parse_request(std::move(*id), *method, std::move(params));
}

// A batch is answered under one revision, so nothing in it may change that.
Message parse_batch_member(Json& object) {
  Message message = parse_message(object);
  const auto* request = std::get_if<Request>(&message);
  if (request == nullptr) return message;
  if (std::holds_alternative<Initialize>(request->method)) {
    return invalid(request->id, "initialize must not be part of a batch");
  }
  if (request->revision && !has_batches(*request->revision)) {
    return invalid(request->id, std::string(name_of(*request->revision)) + " has no batches");
  }
  return message;
}

std::variant<Message, Batch> parse_content(Json& json) {
  if (!json.is_array()) return parse_message(json);
  if (json.empty()) return invalid(std::nullopt, "a batch must not be empty");
  if (json.size() > max_batch_size)
    return over_limit(std::nullopt, max_batch_size, "batch members");
  Batch batch;
  batch.reserve(json.size());
  for (Json& member : json) batch.push_back(parse_batch_member(member));
  return batch;
}

Error parse_error(const Json::exception& cause) {
  std::string_view reason = cause.what();
  reason.remove_prefix(reason.find(' ') + 1);  // The library's own error number.
  return {ErrorCode::parse_error, "Invalid JSON: " + excerpt(reason)};
}

}  // namespace

Incoming parse(std::string_view text) {
  Outline outline;
  outline.feed(text);
  if (text.size() > max_message_bytes) return oversized(outline.id());
  if (outline.nesting() > max_nesting) {
    return {over_limit(outline.id(), max_nesting, "levels of nesting")};
  }
  if (outline.values() > max_values) return {over_limit(outline.id(), max_values, "JSON values")};

  Json json;
  try {
    json = Json::parse(text);
  } catch (const Json::exception& error) {
    return {Invalid{outline.id(), parse_error(error)}};
  }
  Label label = label_of(json);
  return {parse_content(json), text.size(), std::move(label)};
}

Incoming oversized(std::optional<Id> id) {
  return {over_limit(std::move(id), max_message_bytes >> 20, "MiB; pass large data in a file")};
}

}  // namespace sandcell::protocol
