#include "runner/sandbox/file_view.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace sandcell::runner {

bool user_can_get(const std::filesystem::path& directory, int permission) {
  if (::access(directory.c_str(), permission) == 0) return true;
  struct stat status{};
  return errno == EACCES && ::stat(directory.c_str(), &status) == 0 && status.st_uid == ::geteuid();
}

FileKind look_on_host(const std::filesystem::path& path) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) == 0) {
    if (S_ISLNK(status.st_mode)) return FileKind::link;
    return S_ISDIR(status.st_mode) ? FileKind::directory : FileKind::file;
  }
  const int error = errno;
  if (error == ENOENT) {
    return user_can_get(path.parent_path(), W_OK) ? FileKind::absent : FileKind::out_of_reach;
  }
  if (error == EACCES && !user_can_get(path.parent_path(), X_OK)) return FileKind::out_of_reach;
  // Otherwise code could shed a rule: chmod 000 the parent, restart, and chmod it back.
  throw std::system_error(error, std::generic_category(),
                          "cannot apply the sandbox's rule for " + path.string());
}

}  // namespace sandcell::runner
