#include "os/loop/log.hpp"

#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <string>

namespace sandcell::os {
namespace {

// A pipe that is ready for writing takes this much at once.
constexpr std::size_t longest_line = 3800;

// Sandboxed code can cause lines, so a client that does not read them must not stop the loop.
bool stderr_has_room() {
  pollfd stream{.fd = STDERR_FILENO, .events = POLLOUT};
  return ::poll(&stream, 1, 0) != 0;
}

std::string escaped(std::string_view message) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string line;
  for (const char letter : message) {
    if (line.size() >= longest_line) return line + "...";
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < 0x20 || byte == 0x7f) {
      line += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    } else {
      line += letter;
    }
  }
  return line;
}

void log(const std::string& level, std::string_view message) {
  static std::atomic<std::size_t> dropped = 0;
  if (!stderr_has_room()) {
    ++dropped;
    return;
  }
  std::string line = "sandcell: " + level + ": " + escaped(message);
  if (const std::size_t count = dropped.exchange(0); count > 0) {
    line += " (after " + std::to_string(count) + " lines that stderr had no room for)";
  }
  line += '\n';
  std::fputs(line.c_str(), stderr);  // One write, so that the lines of two threads do not mix.
}

}  // namespace

void log_info(std::string_view message) { log("info", message); }
void log_warning(std::string_view message) { log("warning", message); }
void log_error(std::string_view message) { log("error", message); }

}  // namespace sandcell::os
