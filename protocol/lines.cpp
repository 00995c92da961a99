#include "protocol/lines.hpp"

#include <utility>

#include "protocol/limits.hpp"

namespace sandcell::protocol {
namespace {

std::optional<Incoming> parse_line(std::string_view line) {
  if (line.find_first_not_of(" \t\r") == std::string_view::npos) return std::nullopt;
  return parse(line);
}

}  // namespace

std::optional<Incoming> LineReader::next(std::string_view& bytes) {
  for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
    const std::string_view tail = bytes.substr(0, end);
    bytes.remove_prefix(end + 1);
    if (auto incoming = end_line(tail)) return incoming;
  }
  append(std::exchange(bytes, {}));
  return std::nullopt;
}

void LineReader::append(std::string_view bytes) {
  if (!skipped_ && partial_.size() + bytes.size() > max_message_bytes) {
    skipped_.emplace().feed(std::exchange(partial_, {}));
  }
  if (skipped_) {
    skipped_->feed(bytes);
  } else {
    partial_ += bytes;
  }
}

std::optional<Incoming> LineReader::end_line(std::string_view tail) {
  // A line that came whole is parsed where it lies.
  if (partial_.empty() && !skipped_) return parse_line(tail);
  append(tail);
  if (const auto skipped = std::exchange(skipped_, std::nullopt)) return oversized(skipped->id());
  // Taking the buffer frees it, so that one long line does not cost memory for ever.
  return parse_line(std::exchange(partial_, {}));
}

}  // namespace sandcell::protocol
