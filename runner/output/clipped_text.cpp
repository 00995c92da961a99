#include "runner/output/clipped_text.hpp"

#include <utility>

#include "runner/output/text_cleaner.hpp"

namespace sandcell::runner {

std::string_view ClippedText::pass(std::string_view text) {
  if (text.size() <= head_left_) {
    head_left_ -= text.size();
    return text;
  }
  std::size_t length = std::exchange(head_left_, 0);
  while (length > 0 && continues_character(text[length])) --length;
  rest_.tail += text.substr(length);
  if (rest_.tail.size() > 2 * tail_bytes_) trim();
  return text.substr(0, length);
}

ClippedText::Rest ClippedText::take_rest() {
  trim();
  return std::exchange(rest_, {});
}

void ClippedText::trim() {
  std::string& tail = rest_.tail;
  if (tail.size() <= tail_bytes_) return;
  std::size_t surplus = tail.size() - tail_bytes_;
  while (surplus < tail.size() && continues_character(tail[surplus])) ++surplus;
  tail.erase(0, surplus);
  rest_.omitted += surplus;
}

}  // namespace sandcell::runner
