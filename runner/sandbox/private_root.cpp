#include "runner/sandbox/private_root.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>

#include "os/fd.hpp"
#include "policy/launch_context.hpp"

namespace sandcell::runner {
namespace {

void make_private(const std::filesystem::path& path) {
  struct stat status{};
  if ((::mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) ||
      ::lstat(path.c_str(), &status) != 0) {
    os::throw_errno("session storage needs a writable /var/tmp: cannot create " + path.string());
  }
  if (!S_ISDIR(status.st_mode) || status.st_uid != ::geteuid() || (status.st_mode & 077) != 0) {
    throw std::runtime_error(path.string() +
                             " must be a directory that you own and that nobody else can use "
                             "(mode 0700). Remove it, or ask its owner to, and try again.");
  }
}

}  // namespace

std::filesystem::path private_directory(const char* name) {
  const std::filesystem::path root = policy::LaunchContext::private_root();
  make_private(root);
  make_private(root / name);
  return root / name;
}

}  // namespace sandcell::runner
