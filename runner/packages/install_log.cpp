#include "runner/packages/install_log.hpp"

#include <utility>

namespace sandcell::runner {
namespace {

constexpr std::size_t most_lines = 30;
constexpr std::size_t longest_line = 400;

bool continues_a_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

}  // namespace

void InstallLog::add(std::string_view text) {
  for (const char byte : text) {
    if (byte == '\n' || byte == '\r') {
      end_line();
    } else if (!is_cut_) {
      is_cut_ = open_line_.size() >= longest_line && !continues_a_character(byte);
      open_line_ += is_cut_ ? std::string_view("...") : std::string_view(&byte, 1);
    }
  }
}

void InstallLog::end_line() {
  is_cut_ = false;
  std::string line = std::exchange(open_line_, {});
  if (line.find_first_not_of(" \t") == std::string::npos) return;
  lines_.push_back(std::move(line));
  if (lines_.size() > most_lines) lines_.pop_front();
}

std::string InstallLog::last_line() const {
  return open_line_.empty() && !lines_.empty() ? lines_.back() : open_line_;
}

std::string InstallLog::tail() const {
  std::string text;
  for (const std::string& line : lines_) text.append(text.empty() ? "" : "\n").append(line);
  if (!open_line_.empty()) text.append(text.empty() ? "" : "\n").append(open_line_);
  return text;
}

}  // namespace sandcell::runner
