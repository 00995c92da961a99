#include "runner/refusals/output_sample.hpp"

#include <algorithm>
#include <utility>

namespace sandcell::runner {

void OutputSample::append(std::string_view text) {
  const std::size_t for_head = std::min(text.size(), end_size - std::min(end_size, head_.size()));
  head_ += text.substr(0, for_head);
  text.remove_prefix(for_head);
  if (tail_.size() + text.size() > 2 * end_size) {
    has_gap_ = true;
    text.remove_prefix(text.size() - std::min(text.size(), end_size));
    tail_.erase(0, tail_.size() + text.size() - end_size);
  }
  tail_ += text;
}

std::string OutputSample::take(bool finished) {
  std::string text = std::exchange(head_, {});
  std::string tail = std::exchange(tail_, {});
  // Half a line could name half a path.
  if (std::exchange(has_gap_, false)) {
    text.erase(text.rfind('\n') + 1);
    tail.erase(0, tail.find('\n'));
  }
  text += tail;
  if (finished) return text;
  const std::size_t whole = text.rfind('\n') + 1;
  append(std::string_view(text).substr(whole));
  text.erase(whole);
  return text;
}

}  // namespace sandcell::runner
