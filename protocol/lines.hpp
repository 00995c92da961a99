#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "protocol/message.hpp"
#include "protocol/outline.hpp"

namespace sandcell::protocol {

// Turns a byte stream into messages, one a line. Holds at most max_message_bytes: a longer line is
// skipped as it arrives, and refused when it ends. Blank lines mean nothing.
class LineReader {
 public:
  // Consumes `bytes` up to the end of the next message. Returns nothing once all are consumed.
  std::optional<Incoming> next(std::string_view& bytes);

  // At the end of the stream: the last message, if no newline followed it.
  std::optional<Incoming> finish() { return end_line({}); }

 private:
  void append(std::string_view bytes);
  std::optional<Incoming> end_line(std::string_view tail);

  std::string partial_;
  std::optional<Outline> skipped_;  // Set while the current line is too long.
};

}  // namespace sandcell::protocol
