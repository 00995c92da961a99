#include "server/placement/last_words.hpp"

#include <utility>

#include "policy/printable.hpp"

namespace sandcell::server {
namespace {

constexpr std::size_t most_lines = 6;
constexpr std::size_t longest_line = 300;

// The far side's log tells of such things as a refused connection, never of why it ended.
bool is_routine(std::string_view line) {
  return line.starts_with("sandcell: info: ") || line.starts_with("sandcell: warning: ");
}

}  // namespace

void LastWords::add(std::string_view bytes) {
  for (const char byte : bytes) {
    if (byte != '\n') {
      if (byte != '\r' && unfinished_.size() < longest_line) unfinished_ += byte;
    } else if (std::string line = std::exchange(unfinished_, {}); !line.empty()) {
      on_line_(line);
      if (!is_routine(line)) lines_.push_back(std::move(line));
      if (lines_.size() > most_lines) lines_.pop_front();
    }
  }
}

std::string LastWords::clause() const {
  std::string text;
  const auto add_line = [&](const std::string& line) {
    if (!line.empty()) text.append(text.empty() ? ": " : "; ").append(policy::printable(line));
  };
  for (const std::string& line : lines_) add_line(line);
  add_line(unfinished_);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

}  // namespace sandcell::server
