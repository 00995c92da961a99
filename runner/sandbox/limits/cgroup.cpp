#include "runner/sandbox/limits/cgroup.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <set>
#include <thread>

#include "os/random.hpp"
#include "runner/sandbox/janitor.hpp"
#include "runner/sandbox/limits/kernel_text.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view prefix = "sandcell-limits-";
constexpr std::uint64_t most_pids = 1U << 22U;  // The kernel refuses a higher limit.

os::Fd try_lock(const fs::path& directory) {
  os::Fd lock(open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock && flock(lock.get(), LOCK_EX | LOCK_NB) < 0) lock.reset();
  return lock;
}

// The kernel refuses to remove a cgroup that holds a process.
void sweep_once(const fs::path& parent) {
  static std::set<fs::path> swept;
  if (!swept.insert(parent).second) return;
  clean_in_background([parent] {
    for (const fs::path& path : fs::directory_iterator(parent)) {
      if (!path.filename().native().starts_with(prefix)) continue;
      if (const os::Fd lock = try_lock(path)) rmdir(path.c_str());
    }
  });
}

bool still_busy(const fs::path& directory) {
  return rmdir(directory.c_str()) < 0 && errno == EBUSY;
}

}  // namespace

Cgroup::Cgroup(const Delegation& parent) : version_(parent.version) {
  // Another server's sweep can take the directory before it is locked.
  for (int attempt = 0; attempt < 8; ++attempt) {
    directory_ = parent.directory / (std::string(prefix) + os::random_hex(8));
    if (mkdir(directory_.c_str(), 0755) < 0) break;
    lock_ = try_lock(directory_);
    if (lock_ && access(directory_.c_str(), F_OK) == 0) {
      sweep_once(parent.directory);
      return;
    }
  }
  os::throw_errno("cannot make a cgroup in " + parent.directory.string());
}

Cgroup::~Cgroup() {
  if (!still_busy(directory_)) return;
  clean_in_background([directory = std::move(directory_)] {
    for (int attempt = 0; attempt < 100 && still_busy(directory); ++attempt) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
  });
}

void Cgroup::impose(Limit limit, std::uint64_t value) {
  const auto set = [this](const char* name, std::uint64_t number) {
    return tell_kernel(directory_ / name, std::to_string(number));
  };
  bool imposed = false;
  const char* events = nullptr;
  // The settings for swap exist only where the kernel accounts for it.
  if (limit == Limit::processes) {
    imposed = set("pids.max", std::min(value, most_pids));
    events = "pids.events";
  } else if (version_ == 2) {
    set("memory.swap.max", 0);
    imposed = set("memory.max", value);
    events = "memory.events";
  } else {
    imposed = set("memory.limit_in_bytes", value) && set("memory.oom_control", 0);
    if (!set("memory.memsw.limit_in_bytes", value)) set("memory.swappiness", 0);
    events = "memory.oom_control";
  }
  if (!imposed) os::throw_errno("cannot set a limit in " + directory_.string());
  counter(limit).file = os::checked(openat(lock_.get(), events, O_RDONLY | O_CLOEXEC),
                                    "cannot watch " + directory_.string());
}

bool Cgroup::newly_hit(Limit limit) {
  Counter& events = counter(limit);
  std::array<char, 256> text{};
  if (pread(events.file.get(), text.data(), text.size() - 1, 0) <= 0) return false;
  const auto count =
      leading_number(value_of(text.data(), limit == Limit::memory ? "oom_kill " : "max "));
  return std::exchange(events.seen, count) < count;
}

// Moving one thread, and that the caller, spares version 1 a global lock that takes milliseconds.
fs::path Cgroup::entrance() const {
  return directory_ / (version_ == 1 ? "tasks" : "cgroup.procs");
}

}  // namespace sandcell::runner
