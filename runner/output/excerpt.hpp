#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runner/output/saved_output.hpp"

namespace sandcell::runner {

// The text of one result. However long it grows, only its two ends stay in memory; the whole goes
// to a file, if there is a place for one.
class Excerpt {
 public:
  struct Ends {
    std::string head;  // All of the text, if it fits.
    std::string tail;
    std::uint64_t tail_offset = 0;
    std::string cut_notice;  // Empty if it fits.
  };

  Excerpt(std::size_t max_bytes, SavedOutput& saved) : max_bytes_(max_bytes), saved_(&saved) {}
  explicit Excerpt(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  // Renews the allowance for saved text.
  void begin_cell() { saved_in_cell_ = 0; }

  void append(std::string_view text);
  std::uint64_t size() const { return size_; }

  // Returns the text so far, and starts again.
  Ends take();

 private:
  void empty_buffer();
  void save_buffer();
  std::string describe_cut(std::uint64_t omitted) const;

  std::size_t max_bytes_;
  SavedOutput* saved_ = nullptr;
  std::uint64_t size_ = 0;
  std::string head_;
  std::string tail_;    // The end of what has left the buffer.
  std::string buffer_;  // Not yet saved.
  std::optional<SavedOutput::File> file_;
  std::uint64_t saved_in_cell_ = 0;
  std::string stop_reason_;  // Why the file is not whole.
};

}  // namespace sandcell::runner
