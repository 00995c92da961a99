#include "runner/guest/r/moving.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <utility>

#include "runner/guest/r/channel.hpp"
#include "runner/guest/r/requests.hpp"
#include "runner/guest/r/temp_directory.hpp"

namespace sandcell::guest::r {
namespace {

constexpr const char* workspace_variable = "SANDCELL_R_WORKSPACE";

std::vector<const char*> command;

void close_all_on_exec() {
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    const int number = std::stoi(entry.path().filename());
    if (number > STDERR_FILENO) fcntl(number, F_SETFD, FD_CLOEXEC);
  }
}

}  // namespace

void remember_command(std::vector<const char*> arguments) { command = std::move(arguments); }

void move_out() {
  if (const auto path = call_to_the_end("move_out", "")) {
    setenv(workspace_variable, path->c_str(), 1);
    close_all_on_exec();
    bequeath_channel();
    // What the user's profile did is part of the workspace.
    command.insert(command.end(), {"--no-init-file", nullptr});
    execv("/proc/self/exe", const_cast<char* const*>(command.data()));
  }
  _exit(EXIT_FAILURE);
}

void move_in() {
  const char* variable = std::getenv(workspace_variable);
  if (variable == nullptr) return;
  const std::filesystem::path path = variable;
  unsetenv(workspace_variable);
  inherit_temp_directory(path.parent_path());
  const auto remarks = call_to_the_end("move_in", path.native());
  if (!remarks) _exit(EXIT_FAILURE);
  send(Letter::answer, *remarks);
}

Sexp run_apart(Sexp function) {
  const pid_t child = fork();
  if (child == 0) {
    for (const int fatal : {SIGALRM, SIGSEGV, SIGBUS, SIGILL}) std::signal(fatal, SIG_DFL);
    const bool returned = contained(
        [function] { api.Rf_eval(api.Rf_protect(api.Rf_lang1(function)), *api.R_BaseEnv); });
    _exit(returned ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  int status = -1;
  if (child > 0) TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return api.Rf_ScalarLogical(status == 0 ? 1 : 0);
}

Sexp die_after(Sexp seconds) {
  alarm(api.Rf_asInteger(seconds));
  return nil();
}

// A data.table has a pointer to NULL, by which it notices that it has been copied.
Sexp holds_native_state(Sexp pointer) {
  const void* address = api.R_ExternalPtrAddr(pointer);
  return api.Rf_ScalarLogical(address != nullptr && address != nil() ? 1 : 0);
}

}  // namespace sandcell::guest::r
