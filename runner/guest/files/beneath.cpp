#include "runner/guest/files/beneath.hpp"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>

namespace sandcell::guest {
namespace {

namespace fs = std::filesystem;

constexpr const char* outside =
    "it leads outside the workspace, or through an absolute link. Give a path within the workspace";

// The kernel gives up on a `..` if anything on the machine is renamed or mounted meanwhile.
constexpr int most_attempts = 1000;

}  // namespace

void fail() { throw std::runtime_error(errno == EXDEV ? outside : std::strerror(errno)); }

fs::path in_workspace(const fs::path& path) {
  fs::path relative = path.is_absolute() ? path.lexically_relative(fs::current_path()) : path;
  if (!relative.empty() && *relative.lexically_normal().begin() == "..") {
    throw std::runtime_error(outside);
  }
  return relative;
}

os::Fd try_open_beneath(const fs::path& relative, int flags) {
  const open_how how{.flags = static_cast<unsigned>(flags | O_CLOEXEC),
                     .resolve = RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS};
  const char* const name = relative.empty() ? "." : relative.c_str();
  for (int attempt = 1;; ++attempt) {
    const long number = ::syscall(SYS_openat2, AT_FDCWD, name, &how, sizeof how);
    if (number >= 0 || errno != EAGAIN || attempt == most_attempts) {
      return os::Fd(static_cast<int>(number));
    }
  }
}

os::Fd open_beneath(const fs::path& relative, int flags) {
  os::Fd file = try_open_beneath(relative, flags);
  if (!file) fail();
  return file;
}

void require_regular(const struct stat& status) {
  if (S_ISDIR(status.st_mode)) throw std::runtime_error("it is a directory");
  if (!S_ISREG(status.st_mode)) throw std::runtime_error("it is not a regular file");
}

}  // namespace sandcell::guest
