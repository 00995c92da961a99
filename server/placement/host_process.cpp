#include "server/placement/host_process.hpp"

#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <optional>

#include "os/exec.hpp"
#include "os/loop/writer.hpp"

namespace sandcell::server {
namespace {

constexpr std::chrono::seconds time_to_leave{3};
constexpr std::chrono::seconds time_to_obey{30};
constexpr int most_last_reads = 64;  // A child of the launcher may write for ever.

// Between fork and exec in a process with threads: system calls only. It starts in "/", since srun
// would run a `sandcell` that it finds in its directory.
[[noreturn]] void become(char** words, char** environment, std::array<int, 3> streams,
                         pid_t parent) {
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  setsid();  // So that ssh finds no terminal to ask for a password on.
  if (prctl(PR_SET_PDEATHSIG, SIGTERM) < 0 || getppid() != parent || chdir("/") < 0) _exit(126);
  for (int target = 0; const int stream : streams) {
    if (dup2(stream, target++) < 0) _exit(126);
  }
  closefrom(streams.size());
  execve(words[0], words, environment);
  _exit(errno == ENOENT ? 127 : 126);
}

std::string describe(int status) {
  return WIFSIGNALED(status) ? "was killed by signal " + std::to_string(WTERMSIG(status)) + " (" +
                                   strsignal(WTERMSIG(status)) + ")"
                             : "exited with status " + std::to_string(WEXITSTATUS(status));
}

}  // namespace

struct HostProcess::State : std::enable_shared_from_this<State> {
  using Reader = std::function<void(std::string_view)> Events::*;

  // False if there was nothing to read.
  bool read(std::optional<os::Watch>& stream, Reader reader) {
    static std::array<char, 65536> block;  // One thread reads for all.
    const auto alive = shared_from_this();
    const ssize_t count = stream ? ::read(stream->fd(), block.data(), block.size()) : 0;
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) stream.reset();
    if (count <= 0) return false;
    if (owned && events.*reader) (events.*reader)({block.data(), static_cast<std::size_t>(count)});
    return true;
  }

  void on_exit() {
    const auto alive = shared_from_this();
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(std::exchange(pid, 0), &status, 0));
    exit.reset();
    for (int left = most_last_reads; left > 0 && read(output, &Events::printed);) --left;
    for (int left = most_last_reads; left > 0 && read(errors, &Events::complained);) --left;
    self.reset();
    if (owned && events.ended) events.ended(describe(status));
  }

  void terminate() {
    if (pid == 0) return;
    kill(pid, SIGTERM);
    timer.after(time_to_obey, [this] {
      if (pid != 0) kill(-pid, SIGKILL);
    });
  }

  Events events;
  pid_t pid = 0;  // 0 once reaped.
  std::optional<os::Writer> input;
  std::optional<os::Watch> output;
  std::optional<os::Watch> errors;
  std::optional<os::Watch> exit;
  os::Timer timer;
  bool owned = true;
  std::shared_ptr<State> self;  // Once it has no owner, until the process has ended.
};

HostProcess::HostProcess(const HostCommand& command, Events events)
    : state_(std::make_shared<State>()) {
  State* const state = state_.get();
  state->events = std::move(events);
  auto words = os::c_strings(command.words);
  auto environment = os::c_strings(command.environment);
  os::Pipe input = os::make_pipe();
  os::Pipe output = os::make_pipe();
  os::Pipe errors = os::make_pipe();
  for (const os::Fd* ours : {&input.write, &output.read, &errors.read})
    os::set_nonblocking(ours->get());

  const pid_t parent = getpid();
  const pid_t pid = fork();
  if (pid < 0) os::throw_errno("cannot start " + command.words.front());
  if (pid == 0) {
    become(words.data(), environment.data(),
           {input.read.get(), output.write.get(), errors.write.get()}, parent);
  }
  input.read.reset();  // Which leaves room for one more descriptor.
  state->pid = pid;
  state->exit
      .emplace(
          os::checked(static_cast<int>(syscall(SYS_pidfd_open, pid, 0)), "cannot watch a process"))
      .while_readable([state] { state->on_exit(); });
  state->input.emplace(std::move(input.write));
  state->output.emplace(std::move(output.read)).while_readable([state] {
    state->read(state->output, &Events::printed);
  });
  state->errors.emplace(std::move(errors.read)).while_readable([state] {
    state->read(state->errors, &Events::complained);
  });
}

HostProcess::~HostProcess() {
  state_->input.reset();
  state_->owned = false;
  if (state_->pid == 0) return;
  state_->self = state_;
  state_->timer.after(time_to_leave, [state = state_.get()] { state->terminate(); });
}

void HostProcess::write(std::string_view bytes) {
  if (state_->input) state_->input->outbox.write(bytes);
}

std::size_t HostProcess::unwritten() const {
  return state_->input ? state_->input->outbox.pending() : 0;
}

void HostProcess::terminate() { state_->terminate(); }

}  // namespace sandcell::server
