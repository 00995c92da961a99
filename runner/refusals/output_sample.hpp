#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sandcell::runner {

// The two ends of a stream, where its errors are. The middle is dropped unread.
class OutputSample {
 public:
  static constexpr std::size_t end_size = 16384;

  void append(std::string_view text);

  // The whole lines that were kept. Unless `finished`, a last line without its end is held back.
  std::string take(bool finished);

 private:
  std::string head_;
  std::string tail_;
  bool has_gap_ = false;
};

}  // namespace sandcell::runner
