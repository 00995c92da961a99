#include "runner/session/blocked_reader.hpp"

#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <sstream>
#include <string>

#include "os/file.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;

bool is_blocked_reading(const fs::path& process, const struct stat& pipe) {
  // Holds "running", or the number of the blocked call and its arguments.
  std::istringstream state(os::read_file(process / "syscall", 64).value_or(""));
  long call = -1;
  unsigned long fd = 0;
  if (!(state >> call >> std::hex >> fd) || (call != SYS_read && call != SYS_readv)) return false;
  struct stat file{};
  return ::stat((process / "fd" / std::to_string(fd)).c_str(), &file) == 0 &&
         file.st_dev == pipe.st_dev && file.st_ino == pipe.st_ino;
}

// A worker leads its process group, and its children do not.
bool belongs_to_cell(pid_t pid, const fs::path& process, std::uint64_t since) {
  if (::getpgid(pid) == pid) return true;
  const std::string status = os::read_file(process / "stat", 1024).value_or("");
  std::istringstream fields(status.substr(status.rfind(')') + 1));  // The name may hold spaces.
  std::string skipped;
  for (int field = 3; field < 22; ++field) fields >> skipped;
  std::uint64_t started = 0;
  return fields >> started && started >= since;
}

}  // namespace

std::uint64_t ticks_since_boot() {
  timespec now{};
  ::clock_gettime(CLOCK_BOOTTIME, &now);
  const long rate = ::sysconf(_SC_CLK_TCK);
  return static_cast<std::uint64_t>(now.tv_sec * rate + now.tv_nsec / (1'000'000'000 / rate));
}

bool has_blocked_reader(int pipe, const std::vector<pid_t>& processes, std::uint64_t since) {
  struct stat identity{};
  if (::fstat(pipe, &identity) != 0) return false;
  return std::ranges::any_of(processes, [&](pid_t pid) {
    const fs::path process = "/proc/" + std::to_string(pid);
    return is_blocked_reading(process, identity) && belongs_to_cell(pid, process, since);
  });
}

}  // namespace sandcell::runner
