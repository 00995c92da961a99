#include "runner/sandbox/child_process.hpp"

#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

#include "os/exec.hpp"
#include "os/process_tree.hpp"

namespace sandcell::runner {
namespace {

void check(int error, const std::string& what = "cannot prepare a process") {
  if (error != 0) throw std::system_error(error, std::generic_category(), what);
}

class Spawner {
 public:
  Spawner() {
    posix_spawn_file_actions_init(&actions_);
    posix_spawnattr_init(&attributes_);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes_, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes_, &signals);
    posix_spawnattr_setflags(&attributes_,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  }
  Spawner(const Spawner&) = delete;
  Spawner& operator=(const Spawner&) = delete;
  ~Spawner() {
    posix_spawnattr_destroy(&attributes_);
    posix_spawn_file_actions_destroy(&actions_);
  }

  pid_t spawn(const std::filesystem::path& executable, const std::vector<std::string>& arguments,
              const std::vector<int>& descriptors) {
    const int count = static_cast<int>(descriptors.size());
    std::vector<os::Fd> sources;
    for (int target = 0; target < count; ++target) {
      sources.push_back(os::duplicate_from(count, descriptors[target]));
      check(posix_spawn_file_actions_adddup2(&actions_, sources.back().get(), target));
    }
    // The server may have inherited some that do not close on exec.
    check(posix_spawn_file_actions_addclosefrom_np(&actions_, count));

    pid_t pid = 0;
    const std::array<char*, 1> no_environment{};
    check(posix_spawn(&pid, executable.c_str(), &actions_, &attributes_,
                      os::c_strings(arguments).data(), no_environment.data()),
          "cannot run " + executable.string());
    return pid;
  }

 private:
  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
};

int reap(pid_t pid) {
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
  return status;
}

}  // namespace

ChildProcess::ChildProcess(const std::filesystem::path& executable,
                           const std::vector<std::string>& arguments,
                           const std::vector<int>& descriptors, std::function<void(int)> on_exit)
    : pid_(Spawner().spawn(executable, arguments, descriptors)) {
  try {
    exit_.emplace(
        os::checked(static_cast<int>(syscall(SYS_pidfd_open, pid_, 0)), "cannot watch a process"));
  } catch (...) {
    stop_now();
    throw;
  }
  exit_->while_readable([this, on_exit = std::move(on_exit)] {
    const int status = reap(std::exchange(pid_, 0));
    exit_.reset();
    on_exit(status);
  });
}

ChildProcess::~ChildProcess() { stop_now(); }

std::vector<pid_t> ChildProcess::descendants() const {
  return pid_ == 0 ? std::vector<pid_t>() : os::descendants_of(pid_);
}

void ChildProcess::signal(int number) const {
  if (pid_ != 0) kill(pid_, number);
}

void ChildProcess::kill_with_descendants() const {
  for (const pid_t pid : descendants()) kill(pid, SIGKILL);
  signal(SIGKILL);
}

void ChildProcess::stop_now() {
  kill_with_descendants();
  if (pid_ != 0) reap(std::exchange(pid_, 0));
}

}  // namespace sandcell::runner
