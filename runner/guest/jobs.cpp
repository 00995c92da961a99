#include "runner/guest/jobs.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>

#include "os/process_tree.hpp"
#include "runner/guest/start_process.hpp"

namespace sandcell::guest {
namespace {

// A child that has ended and is not yet reaped, so that its pid still names its group; or 0.
pid_t ended_child() {
  siginfo_t info{};
  waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT);
  return info.si_pid;
}

// Kills one generation; the next becomes our children. Unlike those of other descendants, a child's
// pid cannot be reused before we reap it. False if there was nobody that we may kill.
bool kill_children() {
  std::vector<pid_t> killed;
  for (const pid_t child : os::children_of(getpid())) {
    kill(-child, SIGKILL);
    if (kill(child, SIGKILL) == 0) killed.push_back(child);
  }
  for (const pid_t child : killed) waitpid(child, nullptr, 0);
  return !killed.empty();
}

}  // namespace

Jobs::Jobs(std::function<void(const wire::JobEnded&)> on_end) : on_end_(std::move(on_end)) {
  if (prctl(PR_SET_CHILD_SUBREAPER, 1) < 0) os::throw_errno("cannot adopt orphans");
}

Jobs::~Jobs() {
  if (getpid() == 1) return;  // The kernel ends the namespace with us.
  while (kill_children()) {
  }
}

void Jobs::start(const wire::Spawn& spawn, const std::vector<os::Fd>& descriptors) {
  try {
    auto process = start_process(spawn, descriptors);
    running_.emplace(process.pid, Job{spawn.job, std::move(process.start_error)});
  } catch (const std::system_error& error) {
    on_end_({.job = spawn.job, .start_error = static_cast<std::uint32_t>(error.code().value())});
  }
}

// The pid is another job's word. A child's cannot be reused before we have reaped it.
void Jobs::adopt(const wire::Adopt& orphan) {
  siginfo_t info{};
  const bool is_child = waitid(P_PID, orphan.pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
  if (!is_child || !running_.try_emplace(static_cast<pid_t>(orphan.pid), Job{orphan.job}).second) {
    on_end_({.job = orphan.job, .start_error = ESRCH});
  }
}

void Jobs::signal(std::uint32_t job, int number) const {
  for (const auto& [pid, running] : running_) {
    if (running.id != job) continue;
    kill(-pid, number);
    if (getpgid(pid) != pid) kill(pid, number);  // Leaving the group is no escape.
  }
}

void Jobs::reap() {
  // Bounded, so that a stream of orphans cannot keep us from the server's socket.
  for (int count = 0; count < 256; ++count) {
    const pid_t pid = ended_child();
    if (pid == 0) return;
    const auto job = running_.extract(pid);
    if (job) kill(-pid, SIGKILL);
    int status = 0;
    waitpid(pid, &status, 0);
    if (job) {
      on_end_({job.mapped().id, static_cast<std::uint32_t>(status),
               read_start_error(job.mapped().start_error)});
    }
  }
  kill(getpid(), SIGCHLD);  // Come back for the rest.
}

}  // namespace sandcell::guest
