#include "runner/session/history.hpp"

#include <algorithm>

#include "policy/printable.hpp"

namespace sandcell::runner {
namespace {

constexpr std::size_t most_named_cells = 6;
constexpr std::size_t longest_opening = 32;
constexpr std::string_view blanks = " \t\r\n";

// A model does not count its cells, so each is named by how it begins as well.
std::string label_of(int number, std::string_view code) {
  if (number == 0) return "the start-up code";
  code.remove_prefix(std::min(code.find_first_not_of(blanks), code.size()));
  code = code.substr(0, code.find_last_not_of(blanks) + 1);
  std::size_t end = std::min({code.find_first_of("\r\n"), code.size(), longest_opening});
  while (end > 0 && end < code.size() && (static_cast<unsigned char>(code[end]) & 0xC0U) == 0x80U) {
    --end;
  }
  return "cell " + std::to_string(number) + " `" + policy::printable(code.substr(0, end)) +
         (end < code.size() ? "...`" : "`");
}

}  // namespace

void History::add(int number, std::string_view code) {
  if (number == last()) return;
  if (recent_.size() == most_named_cells) recent_.erase(recent_.begin());
  recent_.push_back({number, label_of(number, code)});
  ++size_;
  highest_ = std::max(highest_, number);
}

std::string History::describe() const {
  return recent_.empty() ? "its start" : "its state after " + recent_.back().label;
}

std::string History::describe_since(const History& earlier) const {
  const std::uint64_t count = size_ - earlier.size_;
  const std::size_t named = std::min<std::uint64_t>(count, recent_.size());
  std::string text;
  for (std::size_t index = recent_.size() - named; index < recent_.size(); ++index) {
    text.append(text.empty() ? "" : ", ").append(recent_[index].label);
  }
  if (named < count) text += ", and " + std::to_string(count - named) + " before those";
  return text;
}

}  // namespace sandcell::runner
