#include "runner/sandbox/limits/shared_memory.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;

constexpr int deepest = 32;
constexpr int directory_flags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;

std::uint64_t used(const os::Fd& root) {
  constexpr std::uint64_t per_file = 1024;  // What the kernel spends on even an empty one.
  struct statfs system{};
  if (fstatfs(root.get(), &system) < 0) return 0;
  return (system.f_blocks - system.f_bfree) * static_cast<std::uint64_t>(system.f_bsize) +
         (system.f_files - system.f_ffree) * per_file;
}

}  // namespace

SharedMemory::SharedMemory(pid_t guest, const std::vector<fs::path>& paths) {
  const fs::path view = "/proc/" + std::to_string(guest) + "/root";
  for (const fs::path& path : paths) {
    os::Fd root(open((view / path.relative_path()).c_str(), directory_flags));
    struct stat inside{};
    struct stat outside{};
    struct statfs system{};
    if (fstat(root.get(), &inside) < 0 || fstatfs(root.get(), &system) < 0) continue;
    const bool hosts = stat(path.c_str(), &outside) == 0 && outside.st_dev == inside.st_dev;
    if (system.f_type == TMPFS_MAGIC && !hosts) roots_.emplace(inside.st_dev, std::move(root));
  }
}

std::uint64_t SharedMemory::bytes() const {
  std::uint64_t total = 0;
  for (const auto& [device, root] : roots_) total += used(root);
  return total;
}

void SharedMemory::clear_above(std::uint64_t bytes) const {
  for (const auto& [device, root] : roots_) {
    if (used(root) > bytes) clear(root, 0);
  }
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded.
void SharedMemory::clear(const os::Fd& directory, int depth) const {
  struct stat status{};
  if (depth > deepest || fstat(directory.get(), &status) < 0 || !holds(status.st_dev)) return;
  std::error_code error;
  fs::directory_iterator entry("/proc/self/fd/" + std::to_string(directory.get()), error);
  for (; entry != fs::directory_iterator(); entry.increment(error)) {
    const fs::path name = entry->path().filename();
    if (fstatat(directory.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) < 0) continue;
    if (S_ISDIR(status.st_mode)) {
      clear(os::Fd(openat(directory.get(), name.c_str(), directory_flags)), depth + 1);
    } else if (holds(status.st_dev)) {  // Unlinking a mount point from here would detach it.
      unlinkat(directory.get(), name.c_str(), 0);
    }
  }
}

}  // namespace sandcell::runner
