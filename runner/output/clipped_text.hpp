#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace sandcell::runner {

// Lets the start of a stream of UTF-8 through as it comes, and holds back only the end of the rest.
class ClippedText {
 public:
  struct Rest {
    std::uint64_t omitted = 0;  // Bytes between the head and the tail.
    std::string tail;
  };

  ClippedText(std::size_t head_bytes, std::size_t tail_bytes)
      : head_left_(head_bytes), tail_bytes_(tail_bytes) {}

  // Returns the part of `text` that is within the head.
  std::string_view pass(std::string_view text);

  Rest take_rest();

 private:
  void trim();

  std::size_t head_left_;
  std::size_t tail_bytes_;
  Rest rest_;
};

}  // namespace sandcell::runner
