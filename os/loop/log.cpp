#include "os/loop/log.hpp"

#include <poll.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <unistd.h>

#include <atomic>
#include <memory>
#include <string>

namespace sandcell::os {
namespace {

// A pipe that is ready for writing takes this much at once.
constexpr std::size_t longest_line = 3800;

spdlog::logger make_logger() {
  spdlog::logger logger("sandcell", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger.set_pattern("%n: %l: %v");
  return logger;
}

// Sandboxed code can cause lines, so a client that does not read them must not stop the loop.
bool stderr_has_room() {
  pollfd stream{.fd = STDERR_FILENO, .events = POLLOUT};
  return ::poll(&stream, 1, 0) != 0;
}

std::string escaped(std::string_view message) {
  std::string line;
  for (const char letter : message) {
    if (line.size() >= longest_line) return line + "...";
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < 0x20 || byte == 0x7f) {
      line += fmt::format("\\x{:02x}", byte);
    } else {
      line += letter;
    }
  }
  return line;
}

void log(spdlog::level::level_enum level, std::string_view message) {
  static spdlog::logger logger = make_logger();
  static std::atomic<std::size_t> dropped = 0;
  if (!stderr_has_room()) {
    ++dropped;
    return;
  }
  std::string line = escaped(message);
  if (const std::size_t count = dropped.exchange(0); count > 0) {
    line += fmt::format(" (after {} lines that stderr had no room for)", count);
  }
  logger.log(level, spdlog::string_view_t(line));
}

}  // namespace

void log_info(std::string_view message) { log(spdlog::level::info, message); }
void log_warning(std::string_view message) { log(spdlog::level::warn, message); }
void log_error(std::string_view message) { log(spdlog::level::err, message); }

}  // namespace sandcell::os
