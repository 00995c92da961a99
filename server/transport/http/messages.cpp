#include "server/transport/http/messages.hpp"

#include <map>

#include "protocol/limits.hpp"
#include "protocol/reply.hpp"

namespace sandcell::server {
namespace {

// Counts a body against its tenant's share of memory while it arrives.
class Upload {
 public:
  Upload(const Tenant& tenant, const net::Head& head) : tenant_(&tenant) {
    const std::uint64_t largest = protocol::max_message_bytes;
    bytes_ = std::min(head.content_length.value_or(largest), largest);
    if (arriving()[tenant_] + bytes_ > most_bytes) {
      throw net::BadMessage("too many large messages are arriving at once; try again", 429);
    }
    arriving()[tenant_] += bytes_;
  }
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;
  ~Upload() {
    if ((arriving()[tenant_] -= bytes_) == 0) arriving().erase(tenant_);
  }

 private:
  static constexpr std::uint64_t most_bytes = 32 * protocol::max_message_bytes;

  static std::map<const Tenant*, std::uint64_t>& arriving() {
    static std::map<const Tenant*, std::uint64_t> bytes;
    return bytes;
  }

  const Tenant* tenant_;
  std::uint64_t bytes_ = 0;
};

// A web page can post any other type without the browser asking us first.
void require_json(std::string_view type) {
  if (!net::equal_ignoring_case(type.substr(0, type.find_first_of("; ")), "application/json")) {
    throw net::BadMessage("Content-Type must be application/json", 415);
  }
}

}  // namespace

os::Task<protocol::Incoming> read_message(Peer& peer, const Tenant& tenant) {
  require_json(peer.header("Content-Type"));
  const Upload upload(tenant, peer.head());
  const std::string body = co_await peer.read_body();
  if (tenant.closed()) throw net::BadMessage("the token was removed, or the server stops", 503);
  co_return protocol::parse(body);
}

os::Task<> respond_with_error(Peer& peer, int status, const protocol::Invalid& reason) {
  const auto revision = protocol::revision_named(peer.header("MCP-Protocol-Version"));
  return peer.respond(status, "application/json",
                      protocol::error_reply(
                          reason.id, revision.value_or(protocol::assumed_revision), reason.error));
}

os::Task<> respond_with_error(Peer& peer, int status, const std::string& reason) {
  return respond_with_error(
      peer, status,
      protocol::Invalid{std::nullopt, {protocol::ErrorCode::invalid_request, reason}});
}

std::string message_event(const std::string& json) {
  return "event: message\ndata: " + json + "\n\n";
}

void throw_unknown_session() {
  throw net::BadMessage(
      "no such session: it ended or expired, and its variables are gone. Connect again", 404);
}

}  // namespace sandcell::server
