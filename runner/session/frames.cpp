#include "runner/session/frames.hpp"

#include <cstddef>

namespace sandcell::runner {
namespace {

using namespace std::literals;

constexpr std::size_t header_size = 5;
constexpr std::size_t most_message_bytes = 1U << 20U;
constexpr std::size_t most_image_bytes = 3'000'000;
constexpr std::size_t most_image_pixels = 2000;

std::size_t longest_payload(char letter) {
  switch (letter) {
    case 'B':
    case 'W':
    case 'G':
      return 0;
    case 'D':
      return "interrupted"sv.size();
    case 'Q':
    case 'A':
      return most_message_bytes;
    case 'I':
      return most_image_bytes;
    default:
      throw BadFrame("an unknown message");
  }
}

template <typename Iterator>
std::size_t number_from(Iterator highest_byte) {
  std::size_t number = 0;
  for (int i = 0; i < 4; ++i) number = (number << 8U) | static_cast<unsigned char>(*highest_byte++);
  return number;
}

// A client refuses a whole conversation that holds one oversized image, so the header is checked.
// Nothing is decoded.
void check_png(std::string_view png) {
  if (png.size() < 24 || !png.starts_with("\x89PNG\r\n\x1a\n\0\0\0\rIHDR"sv)) {
    throw BadFrame("an image that is not a PNG");
  }
  for (const std::size_t side : {number_from(png.begin() + 16), number_from(png.begin() + 20)}) {
    if (side == 0 || side > most_image_pixels) throw BadFrame("an image of a forbidden size");
  }
}

Report decode(char letter, std::string_view payload) {
  using enum Report::Kind;
  if (letter == 'B') return {began};
  if (letter == 'W') return {wants_input};
  if (letter == 'G') return {got_input};
  if (letter == 'Q') return {question, std::string(payload)};
  if (letter == 'A') return {answer, std::string(payload)};
  if (letter == 'I') {
    check_png(payload);
    return {image, std::string(payload)};
  }
  if (payload == "ok") return {succeeded};
  if (payload == "error") return {failed};
  if (payload == "interrupted") return {interrupted};
  throw BadFrame("an unknown ending");
}

}  // namespace

std::string encode_frame(Order order, std::string_view payload) {
  std::string frame(1, static_cast<char>(order));
  for (const unsigned shift : {0U, 8U, 16U, 24U})
    frame += static_cast<char>(payload.size() >> shift);
  frame += payload;
  return frame;
}

std::optional<Report> FrameReader::next() {
  if (buffer_.empty()) return std::nullopt;
  const std::size_t longest = longest_payload(buffer_[0]);
  if (buffer_.size() < header_size) return std::nullopt;
  const std::size_t length = number_from(buffer_.rend() - header_size);
  if (length > longest) throw BadFrame("a message that is too long");
  if (buffer_.size() < header_size + length) return std::nullopt;

  Report report = decode(buffer_[0], std::string_view(buffer_).substr(header_size, length));
  buffer_.erase(0, header_size + length);
  if (!report.payload.empty()) buffer_.shrink_to_fit();
  return report;
}

}  // namespace sandcell::runner
