// An HTTP message reads the same however it is cut, and again once it is written for the next hop.
// The first byte chooses the kind of message and the size of a piece.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "net/http_parser.hpp"
#include "proxy/destination.hpp"
#include "proxy/request_check.hpp"

namespace {

using namespace sandcell;
using Kind = net::HttpParser::Kind;

struct Message {
  net::Head head;
  std::string body;
  std::size_t size = 0;
};

// Nothing if it is refused or unfinished.
std::optional<Message> read_in_pieces(Kind kind, std::string_view text, std::size_t piece) try {
  net::HttpParser parser(kind);
  Message message;
  for (std::size_t offered = 0; !parser.done();) {
    const std::string_view bytes = text.substr(0, offered).substr(message.size);
    const std::size_t taken = bytes.empty() ? 0 : parser.feed(bytes, message.body);
    message.size += taken;
    if (taken > 0 || parser.done()) continue;
    if (offered >= text.size()) return std::nullopt;
    offered += piece;
  }
  message.head = parser.head();
  return message;
} catch (const net::BadMessage&) {
  return std::nullopt;
}

void require(bool holds) {
  if (!holds) std::abort();
}

void check_next_hop(Message request) {
  net::Head& head = request.head;
  if (const auto url = proxy::parse_url(head.target)) {
    require(proxy::parse_authority(url->destination.authority(), 0) == url->destination);
  }
  proxy::rewrite_hop_headers(head, head.chunked);
  std::string text = head.method + " " + head.target + " HTTP/1.1\r\n" + head.headers.text();
  if (!request.body.empty()) text += head.chunked ? net::chunk(request.body) : request.body;
  if (head.chunked) text += net::chunk("");
  const auto again = read_in_pieces(Kind::request, text, text.size());
  require(again && again->size == text.size() && again->body == request.body);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // Rewriting could take a longer head over the limit.
  if (size == 0 || size > 16384) return 0;
  const Kind kind = data[0] % 2 == 0 ? Kind::request : Kind::response;
  const std::string_view text(reinterpret_cast<const char*>(data + 1), size - 1);
  const auto whole = read_in_pieces(kind, text, size);
  const auto cut = read_in_pieces(kind, text, data[0] / 2 + std::size_t{1});
  require(whole.has_value() == cut.has_value());
  if (!whole || !cut) return 0;
  require(whole->size == cut->size && whole->body == cut->body &&
          whole->head.headers.text() == cut->head.headers.text());
  if (kind == Kind::request) check_next_hop(*whole);
  return 0;
}
