#include "runner/guest/start_process.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "os/exec.hpp"

namespace sandcell::guest {
namespace {

void restore_signals() {
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

// Returns only on failure, with errno set.
void become(char** arguments, char** environment, const std::vector<os::Fd>& descriptors) {
  setpgid(0, 0);
  // Our own output goes to the server, as the reason why the sandbox ended.
  if (dup2(STDIN_FILENO, STDOUT_FILENO) < 0 || dup2(STDIN_FILENO, STDERR_FILENO) < 0) return;
  int target = 0;
  for (const os::Fd& descriptor : descriptors) {
    if (dup2(descriptor.get(), target++) < 0) return;
  }
  restore_signals();
  environ = environment;  // execvp looks for PATH here.
  execvp(arguments[0], arguments);
}

}  // namespace

StartedProcess start_process(const wire::Spawn& spawn, const std::vector<os::Fd>& descriptors) {
  auto arguments = os::c_strings(spawn.arguments);
  auto environment = os::c_strings(spawn.environment);
  const int count = static_cast<int>(descriptors.size());
  std::vector<os::Fd> sources;
  sources.reserve(descriptors.size());
  for (const os::Fd& descriptor : descriptors) {
    sources.push_back(os::duplicate_from(count, descriptor.get()));
  }
  os::Pipe report = os::make_pipe();
  report.write = os::duplicate_from(count, report.write.get());
  os::set_nonblocking(report.read.get());

  // Not vfork or posix_spawn: another job could stop the child, and with it, us.
  const pid_t pid = fork();
  if (pid < 0) os::throw_errno("cannot start a process");
  if (pid == 0) {
    become(arguments.data(), environment.data(), sources);
    const std::uint32_t error = errno;
    _exit(write(report.write.get(), &error, sizeof error) < 0 ? 126 : 127);
  }
  setpgid(pid, pid);  // On both sides, so that the group exists whichever runs first.
  return {pid, std::move(report.read)};
}

std::uint32_t read_start_error(const os::Fd& start_error) {
  std::uint32_t error = 0;
  return read(start_error.get(), &error, sizeof error) == sizeof error ? error : 0;
}

}  // namespace sandcell::guest
