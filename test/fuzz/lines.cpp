// A stream gives the same messages however it is cut. The first byte chooses the size of a piece.

#include "protocol/lines.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "protocol/reply.hpp"

namespace {

using namespace sandcell::protocol;

std::string summary(const Incoming& incoming) {
  const auto* invalid = std::get_if<Invalid>(std::get_if<Message>(&incoming.content));
  if (invalid) return error_reply(invalid->id, assumed_revision, invalid->error);
  return std::to_string(incoming.bytes);
}

std::vector<std::string> read_in_pieces(std::string_view stream, std::size_t size) {
  LineReader reader;
  std::vector<std::string> seen;
  for (std::size_t start = 0; start < stream.size(); start += size) {
    std::string_view piece = stream.substr(start, size);
    while (const auto incoming = reader.next(piece)) seen.push_back(summary(*incoming));
    if (!piece.empty()) std::abort();
  }
  if (const auto last = reader.finish()) seen.push_back(summary(*last));
  return seen;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const std::string_view stream(reinterpret_cast<const char*>(data + 1), size - 1);
  if (read_in_pieces(stream, data[0] + std::size_t{1}) != read_in_pieces(stream, size))
    std::abort();
  return 0;
}
