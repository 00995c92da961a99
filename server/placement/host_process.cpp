#include "server/placement/host_process.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <optional>
#include <set>
#include <utility>

#include "os/descriptor_limit.hpp"
#include "os/exec.hpp"
#include "os/loop/writer.hpp"

namespace sandcell::server {
namespace {

constexpr std::chrono::seconds time_to_leave{3};
constexpr std::chrono::seconds time_to_obey{30};
constexpr int most_last_reads = 64;  // A child of the launcher may write for ever.

// Between fork and exec in a process with threads: system calls only. It starts in "/", since srun
// would run a `sandcell` that it finds in its directory. With a `parent`, it does not outlive that.
[[noreturn]] void become(char** words, char** environment, std::array<int, 3> streams,
                         std::optional<pid_t> parent) {
  setsid();  // So that ssh finds no terminal to ask for a password on.
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (parent && (prctl(PR_SET_PDEATHSIG, SIGTERM) < 0 || getppid() != *parent)) _exit(126);
  if (chdir("/") < 0) _exit(126);
  for (int target = 0; const int stream : streams) {
    if (dup2(stream, target++) < 0) _exit(126);
  }
  closefrom(streams.size());
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = std::min<rlim_t>(limit.rlim_max, os::inherited_descriptor_limit());
    setrlimit(RLIMIT_NOFILE, &limit);  // srun would hand the gateway's own on to the job.
  }
  execve(words[0], words, environment);
  _exit(errno == ENOENT ? 127 : 126);
}

pid_t start(const HostCommand& command, std::array<int, 3> streams) {
  auto words = os::c_strings(command.words);
  auto environment = os::c_strings(command.environment);
  const auto parent = command.errand ? std::nullopt : std::optional(getpid());
  // Until the child has dropped our handlers, a signal to it would be taken for one to the gateway.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t pid = fork();
  if (pid == 0) become(words.data(), environment.data(), streams, parent);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (pid < 0) os::throw_errno("cannot start " + command.words.front());
  return pid;
}

std::string describe(int status) {
  return WIFSIGNALED(status) ? "was killed by signal " + std::to_string(WTERMSIG(status)) + " (" +
                                   strsignal(WTERMSIG(status)) + ")"
                             : "exited with status " + std::to_string(WEXITSTATUS(status));
}

}  // namespace

struct HostProcess::State : std::enable_shared_from_this<State> {
  using Reader = std::function<void(std::string_view)> Events::*;

  // Those without an owner, until they have ended. Never destroyed, as the loop is not.
  static std::set<std::shared_ptr<State>>& leaving() {
    static auto* const states = new std::set<std::shared_ptr<State>>;
    return *states;
  }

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
    leaving().erase(alive);
    if (owned && events.ended) events.ended(describe(status));
  }

  // To its group, which a launcher that is a script needs. It may not have made one yet.
  void send_signal(int number) const {
    if (pid != 0 && kill(-pid, number) < 0) kill(pid, number);
  }

  void terminate() {
    send_signal(SIGTERM);
    terminated = true;
    timer.after(time_to_obey, [this] { send_signal(SIGKILL); });
  }

  Events events;
  pid_t pid = 0;  // 0 once reaped.
  std::optional<os::Writer> input;
  std::optional<os::Watch> output;
  std::optional<os::Watch> errors;
  std::optional<os::Watch> exit;
  os::Timer timer;
  bool owned = true;
  bool errand = false;
  bool terminated = false;
};

HostProcess::HostProcess(const HostCommand& command, Events events)
    : state_(std::make_shared<State>()) {
  State* const state = state_.get();
  state->events = std::move(events);
  state->errand = command.errand;
  os::Pipe input = os::make_pipe();
  os::Pipe output = os::make_pipe();
  os::Pipe errors = os::make_pipe();
  for (const os::Fd* ours : {&input.write, &output.read, &errors.read})
    os::set_nonblocking(ours->get());

  const pid_t pid = start(command, {input.read.get(), output.write.get(), errors.write.get()});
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
  State::leaving().insert(state_);
  if (state_->terminated) return;
  state_->timer.after(state_->errand ? time_to_obey : time_to_leave,
                      [state = state_.get()] { state->terminate(); });
}

void HostProcess::write(std::string_view bytes) {
  if (state_->input) state_->input->outbox.write(bytes);
}

std::size_t HostProcess::unwritten() const {
  return state_->input ? state_->input->outbox.pending() : 0;
}

void HostProcess::terminate() { state_->terminate(); }

}  // namespace sandcell::server
