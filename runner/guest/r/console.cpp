#include "runner/guest/r/console.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <span>
#include <string_view>

#include "runner/guest/r/api.hpp"
#include "runner/guest/r/cell.hpp"
#include "runner/guest/r/channel.hpp"
#include "runner/guest/r/checkpoint.hpp"
#include "runner/guest/r/input.hpp"
#include "runner/guest/r/interrupts.hpp"
#include "runner/guest/r/output.hpp"
#include "runner/guest/r/plots.hpp"
#include "runner/guest/r/requests.hpp"
#include "runner/guest/r/runtime.hpp"

namespace sandcell::guest::r {
namespace {

// From SA_TYPE in R_ext/RStartup.h.
constexpr int quit_without_saving = 3;
constexpr int ask_whether_to_save = 5;

bool loop_started = false;
// The outermost loop's buffer. browser() runs a loop of its own, with another.
const char* top_level_buffer = nullptr;
Cell cell;
void (*default_clean_up)(int, int, int) = nullptr;

void end_cell(bool failed) {
  const bool interrupted = take_interrupt();
  show_open_plots();
  flush_output();
  const char* outcome = failed ? "error" : "ok";
  send(Letter::done, take_interrupt() || interrupted ? "interrupted" : outcome);
}

void begin_cell() {
  take_interrupt();  // It was meant for a cell that is over.
  reset_input();
  send(Letter::began);
}

bool run_sql(std::string_view frame_payload) {
  const std::string_view code = frame_payload.substr(frame_payload.find('\n') + 1);
  bool succeeded = false;
  contained([&] { succeeded = api.Rf_asInteger(call_runtime("serve_sql", make_raw(code))) == 1; });
  return succeeded;
}

void take_order() {
  const Frame order = receive(
      {Letter::cell, Letter::sql_cell, Letter::libraries, Letter::peer_request, Letter::copy});
  if (order.letter == Letter::copy) return serve_checkpoint();
  if (order.letter == Letter::libraries) return serve_libraries(order.payload);
  if (order.letter == Letter::peer_request) return serve_peer(order.payload);
  begin_cell();
  if (order.letter == Letter::sql_cell) return end_cell(!run_sql(order.payload));
  cell = Cell(order.payload);
  if (!cell.parse()) end_cell(true);
}

// Gives the top level its next line, first waiting for a cell if this one is over.
void read_code(std::span<char> buffer) {
  if (in_fork()) _exit(EXIT_FAILURE);  // The fork has unwound out of the code that made it.
  drop_copied_proxy();
  // After an error or an interrupt the loop starts afresh, and what we typed last is gone.
  if (in_cell() && buffer[0] == '\0') {
    if (!was_interrupted()) contained([] { call_runtime("report_missing_package"); });
    end_cell(true);
  }
  for (;;) {
    while (!in_cell()) take_order();
    show_finished_plots();
    raise_pending_interrupt();
    continue_unwinding();
    if (cell.type_next_line(buffer)) return;
    end_cell(false);
  }
}

// After a crash, R's signal handler offers a menu of ways to quit. Nobody is there to choose.
void die_if_crashed() {
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_ONSTACK) == 0) return;
  flush_output();
  sigset_t handling{};
  sigprocmask(SIG_BLOCK, nullptr, &handling);
  int cause = SIGSEGV;
  for (const int other : {SIGILL, SIGBUS}) {
    if (sigismember(&handling, other) == 1) cause = other;
  }
  std::signal(cause, SIG_DFL);
  sigprocmask(SIG_UNBLOCK, &handling, nullptr);
  std::raise(cause);
}

int read_console(const char* prompt, char* data, int size, int wants_code) {
  const std::span<char> buffer(data, size);
  if (loop_started && top_level_buffer == nullptr) top_level_buffer = data;
  if (data == top_level_buffer) {
    read_code(buffer);
    return 1;
  }
  die_if_crashed();
  if (in_cell() && !in_fork() && read_input(prompt, buffer)) return 1;
  if (wants_code == 0) count_end_of_input();
  return 0;
}

void write_console(const char* data, int size, int /*stream*/) {
  const std::string_view text(data, size);
  if (text.starts_with("\nPossible actions:")) die_if_crashed();
  write_output(text);
}

void clean_up(int save, int status, int run_last) {
  default_clean_up(save == ask_whether_to_save ? quit_without_saving : save, status, run_last);
}

}  // namespace

void attach_console() {
  open_output();
  *api.R_Outputfile = nullptr;
  *api.R_Consolefile = nullptr;
  *api.ptr_R_WriteConsole = nullptr;
  *api.ptr_R_WriteConsoleEx = write_console;
  *api.ptr_R_ReadConsole = read_console;
  default_clean_up = *api.ptr_R_CleanUp;
  *api.ptr_R_CleanUp = clean_up;
}

void run_console() {
  loop_started = true;
  api.run_Rmainloop();
}

}  // namespace sandcell::guest::r
