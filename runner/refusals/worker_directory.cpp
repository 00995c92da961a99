#include "runner/refusals/worker_directory.hpp"

#include <string>
#include <system_error>

namespace sandcell::runner {

namespace fs = std::filesystem;

std::optional<fs::path> worker_directory(int input, const std::vector<pid_t>& processes) {
  std::error_code error;
  const fs::path pipe = fs::read_symlink("/proc/self/fd/" + std::to_string(input), error);
  if (error) return std::nullopt;
  for (const pid_t pid : processes) {
    const fs::path process = "/proc/" + std::to_string(pid);
    if (fs::read_symlink(process / "fd/0", error) != pipe) continue;
    fs::path directory = fs::read_symlink(process / "cwd", error);
    if (directory.is_absolute()) return directory;
  }
  return std::nullopt;
}

}  // namespace sandcell::runner
