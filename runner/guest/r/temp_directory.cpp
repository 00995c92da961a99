#include "runner/guest/r/temp_directory.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <utility>

#include "os/fd.hpp"
#include "runner/guest/r/api.hpp"
#include "runner/guest/r/channel.hpp"

namespace sandcell::guest::r {
namespace {

char* shared_path = nullptr;
os::Fd in_use;  // Forks share its lock, which lasts until all have closed it.

os::Fd open_locked(int kind) {
  os::Fd directory(open(shared_path, O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (directory && flock(directory.get(), kind | LOCK_NB) != 0) directory.reset();
  return directory;
}

void share(const char* path) {
  [[maybe_unused]] static const int registered = std::atexit(release_temp_directory);
  shared_path = strdup(path);
  // R has no switch for this. It removes what a private pointer to the old string names.
  *std::exchange(*api.R_TempDir, shared_path) = '\0';
  in_use = out_of_the_way(open_locked(LOCK_SH));
}

}  // namespace

int share_temp_directory() {
  // tempdir(check = TRUE) makes another if a cell has removed the first.
  if (*api.R_TempDir != shared_path) share(*api.R_TempDir);
  return in_use.get();
}

void inherit_temp_directory(const std::string& path) {
  std::error_code ignored;
  std::filesystem::remove_all(*api.R_TempDir, ignored);
  share(path.c_str());
}

void release_temp_directory() {
  if (!in_use) return;
  in_use.reset();
  std::error_code ignored;
  if (open_locked(LOCK_EX)) std::filesystem::remove_all(shared_path, ignored);
}

}  // namespace sandcell::guest::r
