#include "runner/guest/confine/listed_sockets.hpp"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

namespace sandcell::guest {

ListedSockets::ListedSockets(const std::vector<std::string>& paths) {
  const open_how how{.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
  for (const std::string& path : paths) {
    os::Fd file(static_cast<int>(syscall(SYS_openat2, AT_FDCWD, path.c_str(), &how, sizeof how)));
    struct stat status{};
    if (file && fstat(file.get(), &status) == 0 && S_ISSOCK(status.st_mode)) {
      files_.push_back(std::move(file));
    }
  }
}

bool ListedSockets::contains(const os::Fd& file) const {
  struct stat wanted{};
  return fstat(file.get(), &wanted) == 0 && std::ranges::any_of(files_, [&](const os::Fd& listed) {
           struct stat status{};
           return fstat(listed.get(), &status) == 0 && status.st_dev == wanted.st_dev &&
                  status.st_ino == wanted.st_ino;
         });
}

}  // namespace sandcell::guest
