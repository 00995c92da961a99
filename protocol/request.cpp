#include "protocol/request.hpp"

#include <stdexcept>
#include <utility>

#include "protocol/reply.hpp"

namespace sandcell::protocol {
namespace {

constexpr std::string_view version_key = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view capabilities_key = "io.modelcontextprotocol/clientCapabilities";

class BadParams : public std::runtime_error {
 public:
  BadParams(std::string_view key, std::string_view kind)
      : runtime_error("Invalid params: \"" + std::string(key) + "\" must be " + std::string(kind)) {
  }
};

// Moves a member out. Clients write null for what they leave out.
Json take(Json& object, std::string_view key) {
  const auto found = object.find(key);
  return found == object.end() ? Json() : std::move(*found);
}

Json take_object(Json& object, std::string_view key) {
  Json value = take(object, key);
  if (value.is_null()) return Json::object();
  if (!value.is_object()) throw BadParams(key, "an object");
  return value;
}

const std::string& string_at(const Json& object, std::string_view key) {
  const auto found = object.find(key);
  if (found == object.end() || !found->is_string()) throw BadParams(key, "a string");
  return found->get_ref<const std::string&>();
}

std::optional<Id> progress_token(const Json& meta) {
  const auto found = meta.find("progressToken");
  if (found == meta.end() || found->is_null()) return std::nullopt;
  auto token = Id::from(*found);
  if (!token) throw BadParams("progressToken", "a string or an integer");
  return token;
}

CallTool parse_call(Json& params, Json meta) {
  auto token = progress_token(meta);
  std::string name = string_at(params, "name");
  Json arguments = take_object(params, "arguments");
  return {{std::move(name), std::move(arguments), std::move(meta)}, std::move(token)};
}

std::optional<Method> parse_method(std::string_view name, Json& params, Json meta, bool stateless) {
  if (name == "tools/call") return parse_call(params, std::move(meta));
  if (name == "tools/list") return ListTools{};
  if (name == "server/discover") return Discover{};
  if (stateless) return std::nullopt;
  if (name == "ping") return Ping{};
  if (name == "initialize") return Initialize{negotiate(string_at(params, "protocolVersion"))};
  return std::nullopt;
}

// Null unless `object` is one and has that member.
const Json& member(const Json& object, std::string_view key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

std::string text_at(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : std::string();
}

}  // namespace

Message parse_request(Id id, std::string_view method, Json params) {
  std::optional<Revision> revision;
  std::optional<Method> parsed;
  try {
    Json meta = take_object(params, "_meta");
    if (meta.contains(version_key)) {
      const std::string& requested = string_at(meta, version_key);
      revision = revision_named(requested);
      if (!revision) return Invalid{std::move(id), unsupported_version(requested)};
    }
    parsed = parse_method(method, params, std::move(meta), revision && is_stateless(*revision));
  } catch (const BadParams& error) {
    return Invalid{std::move(id), {ErrorCode::invalid_params, error.what()}};
  }
  if (parsed) return Request{std::move(id), revision, std::move(*parsed)};
  return Invalid{std::move(id),
                 {ErrorCode::method_not_found, "Method not found: " + excerpt(method)}};
}

Label label_of(const Json& message) {
  const Json& params = member(message, "params");
  const Json& meta = member(params, "_meta");
  return {text_at(message, "method"), text_at(params, "name"), text_at(meta, version_key),
          member(meta, capabilities_key).is_object()};
}

Error unsupported_version(std::string_view requested) {
  return {ErrorCode::unsupported_version, "Unsupported protocol version: " + excerpt(requested),
          Json{{"requested", excerpt(requested)}, {"supported", supported_versions()}}};
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t limit = 200;
  return std::string(text.substr(0, limit)) + (text.size() > limit ? "..." : "");
}

}  // namespace sandcell::protocol
