#include "runner/guest/r/input.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>

#include "runner/guest/r/api.hpp"
#include "runner/guest/r/channel.hpp"
#include "runner/guest/r/interrupts.hpp"
#include "runner/guest/r/output.hpp"
#include "runner/guest/r/plots.hpp"

namespace sandcell::guest::r {
namespace {

constexpr int most_reads_past_the_end = 10;
// An interrupt ends a poll at once, unless it came just before it or went to another thread.
constexpr int interrupt_check_ms = 100;

int reads_past_the_end = 0;

bool readable(int timeout_ms) {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  return poll(&input, 1, timeout_ms) > 0;
}

void wait_until_readable() {
  while (!readable(0)) {
    flush_output();
    send(Letter::waiting);
    while (!interrupt_pending() && !readable(interrupt_check_ms)) continue;
    send(Letter::got_input);
    raise_pending_interrupt();
    if (interrupt_pending()) return;  // R has suspended interrupts, so read regardless.
  }
}

// A byte at a time, because what follows the line may be for a child process.
bool read_byte(char& byte) {
  for (;;) {
    wait_until_readable();
    const ssize_t count = read(STDIN_FILENO, &byte, 1);
    if (count >= 0 || (errno != EINTR && errno != EAGAIN)) return count == 1;
  }
}

}  // namespace

bool read_input(const char* prompt, std::span<char> buffer) {
  if (!readable(0)) show_open_plots();  // The answer may depend on them.
  continue_unwinding();
  write_output(prompt);
  std::size_t length = 0;
  for (char byte = 0; byte != '\n' && length + 1 < buffer.size();) {
    if (!read_byte(byte)) {
      if (length == 0) return false;
      byte = '\n';
    }
    buffer[length++] = byte;
  }
  buffer[length] = '\0';
  return true;
}

void count_end_of_input() {
  if (++reads_past_the_end > most_reads_past_the_end) {
    api.Rf_errorcall(nil(), "stdin has ended, but the code keeps asking for input");
  }
}

void reset_input() { reads_past_the_end = 0; }

}  // namespace sandcell::guest::r
