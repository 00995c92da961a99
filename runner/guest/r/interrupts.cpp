#include "runner/guest/r/interrupts.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <utility>

#include "runner/guest/r/output.hpp"

namespace sandcell::guest::r {
namespace {

constexpr int longest_signal_delay_ms = 2000;

bool unwound = false;

int run_in_shell(const char* command) {
  const std::array<const char*, 4> arguments{"sh", "-c", command, nullptr};
  pid_t child = 0;
  errno = posix_spawn(&child, "/bin/sh", nullptr, nullptr,
                      const_cast<char* const*>(arguments.data()), environ);
  if (errno != 0) return -1;
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return -1;
  }
  return status;
}

}  // namespace

bool interrupt_pending() {
  return api.R_interrupts_pending != nullptr && *api.R_interrupts_pending != 0;
}

void raise_pending_interrupt() {
  if (interrupt_pending()) api.R_CheckUserInterrupt();
}

void raise_interrupt() {
  for (int waited = 0; waited < longest_signal_delay_ms && !interrupt_pending(); ++waited) {
    poll(nullptr, 0, 1);
  }
  *api.R_interrupts_pending = 1;
  raise_pending_interrupt();
}

void continue_unwinding() {
  if (unwound) api.Rf_jump_to_toplevel();
}

bool was_interrupted() { return unwound || interrupt_pending(); }

bool take_interrupt() {
  const bool pending = interrupt_pending();
  *api.R_interrupts_pending = 0;
  return std::exchange(unwound, false) || pending;
}

Sexp note_interrupt() {
  unwound = true;
  return nil();
}

}  // namespace sandcell::guest::r

// Takes the place of the C library's system(), which ignores SIGINT while it waits. With that one,
// an interrupt would end the command and the cell would carry on as if it had finished.
extern "C" int system(const char* command) {
  namespace r = sandcell::guest::r;
  if (command == nullptr) return 1;  // "Is there a shell?"
  r::flush_output();
  const int status = r::run_in_shell(command);
  if (gettid() == getpid()) r::raise_pending_interrupt();
  return status;
}
