#include "os/atomic_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <tuple>

#include "os/fd.hpp"
#include "os/random.hpp"

namespace sandcell::os {
namespace {

namespace fs = std::filesystem;

constexpr int max_links = 40;

// Unlike fs::canonical, follows a link whose target does not exist yet.
fs::path link_target(fs::path path, const std::string& what) {
  for (int followed = 0; fs::is_symlink(path); ++followed) {
    if (followed == max_links) throw std::system_error(ELOOP, std::generic_category(), what);
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

void copy_attributes(const struct stat& from, int to, const std::string& what) {
  // Only root may give a file away. For anyone else, the new file is rightly their own.
  std::ignore = ::fchown(to, from.st_uid, from.st_gid);
  if (::fchmod(to, from.st_mode & ACCESSPERMS) != 0) throw_errno(what);
}

}  // namespace

void replace_file(const fs::path& path, std::string_view contents, mode_t new_mode, Links links) {
  const std::string what = "cannot write " + path.string();
  const fs::path target =
      links == Links::follow ? link_target(fs::absolute(path), what) : fs::absolute(path);
  struct stat old{};
  const bool exists = ::lstat(target.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode))
    throw std::system_error(EINVAL, std::generic_category(), what);
  if (exists && ::access(target.c_str(), W_OK) != 0) throw_errno(what);
  std::error_code error;
  fs::create_directories(target.parent_path(), error);
  if (error) throw std::system_error(error, what);

  const fs::path draft = target.parent_path() / (".sandcell-" + random_hex(8));
  const Fd file = checked(
      ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : new_mode),
      what);
  try {
    write_all(file.get(), contents);
    if (exists) copy_attributes(old, file.get(), what);
    if (::fsync(file.get()) != 0 || ::rename(draft.c_str(), target.c_str()) != 0) throw_errno(what);
  } catch (const std::system_error& failure) {
    ::unlink(draft.c_str());
    throw std::system_error(failure.code(), what);
  }
}

}  // namespace sandcell::os
