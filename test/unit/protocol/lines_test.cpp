#include "protocol/lines.hpp"

#include <string>
#include <vector>

#include "catch.hpp"
#include "protocol/limits.hpp"

namespace sandcell::protocol {
namespace {

using Summaries = std::vector<std::string>;

std::string summary(const Incoming& incoming) {
  const auto& message = std::get<Message>(incoming.content);
  if (const auto* request = std::get_if<Request>(&message)) return request->id.json();
  const auto& id = std::get<Invalid>(message).id;
  return id ? "refused " + id->json() : "refused";
}

Summaries read_in_chunks(std::string_view stream, std::size_t size) {
  LineReader reader;
  Summaries seen;
  for (std::size_t start = 0; start < stream.size(); start += size) {
    std::string_view chunk = stream.substr(start, size);
    while (const auto incoming = reader.next(chunk)) seen.push_back(summary(*incoming));
  }
  if (const auto last = reader.finish()) seen.push_back(summary(*last));
  return seen;
}

std::string ping(int id, std::size_t bytes = 64) {
  std::string text = R"({"jsonrpc":"2.0","method":"ping","id":)" + std::to_string(id) + "}";
  return text.insert(1, bytes - text.size(), ' ');
}

TEST_CASE("Lines mean the same however the stream is cut, and the last needs no newline") {
  const std::string stream = ping(1) + "\r\n\n \r\nnonsense\n" + ping(2) + "\n" + ping(3);
  for (std::size_t size = 1; size <= stream.size(); ++size) {
    REQUIRE(read_in_chunks(stream, size) == Summaries{"1", "refused", "2", "3"});
  }
}

TEST_CASE("A line one byte too long is refused under its id, and the next is read") {
  const std::string stream = ping(1, max_message_bytes + 1) + "\n" + ping(2) + "\n";
  CHECK(read_in_chunks(stream, 65'536) == Summaries{"refused 1", "2"});
}

}  // namespace
}  // namespace sandcell::protocol
