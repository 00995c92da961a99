#include "runner/sandbox/protection/mount_calls.hpp"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/mount.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <string>

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;

os::Fd copy(const Place& place, unsigned recursion) {
  return os::checked(::open_tree(place.file().get(), "",
                                 OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_EMPTY_PATH | recursion),
                     "open_tree");
}

void change(const os::Fd& mount, mount_attr attributes, unsigned recursion = 0) {
  if (::mount_setattr(mount.get(), "", AT_EMPTY_PATH | recursion, &attributes, sizeof attributes) <
      0) {
    os::throw_errno("mount_setattr");
  }
}

}  // namespace

Place::Place(const fs::path& path) {
  const open_how how{.flags = O_PATH | O_NOFOLLOW | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
  const auto file =
      static_cast<int>(::syscall(SYS_openat2, AT_FDCWD, path.c_str(), &how, sizeof how));
  if (file < 0 && errno == ENOENT) return;
  file_ = os::checked(file, "open");
  if (::statx(file, "", AT_EMPTY_PATH, STATX_TYPE | STATX_INO, &status_) < 0) {
    os::throw_errno("statx");
  }
}

bool Place::is_read_only() const {
  struct statvfs status{};
  if (::fstatvfs(file_.get(), &status) < 0) os::throw_errno("statvfs");
  return (status.f_flag & ST_RDONLY) != 0;
}

bool Place::is_same_file(const Place& other) const {
  return file_ && other.file_ && status_.stx_ino == other.status_.stx_ino &&
         status_.stx_dev_major == other.status_.stx_dev_major &&
         status_.stx_dev_minor == other.status_.stx_dev_minor;
}

fs::path Place::link_target() const {
  std::string target(PATH_MAX, '\0');
  target.resize(std::max<ssize_t>(0, ::readlinkat(file_.get(), "", target.data(), target.size())));
  return target;
}

os::Fd copy_tree(const Place& place, std::uint64_t attributes) {
  os::Fd tree = copy(place, AT_RECURSIVE);
  change(tree, {.attr_set = attributes}, AT_RECURSIVE);
  return tree;
}

os::Fd copy_as_writable(const Place& place) {
  os::Fd mount = copy(place, 0);
  change(mount, {.attr_clr = MOUNT_ATTR_RDONLY});
  return mount;
}

os::Fd empty_directory(const char* mode) {
  const os::Fd system = os::checked(::fsopen("tmpfs", FSOPEN_CLOEXEC), "fsopen");
  if (::fsconfig(system.get(), FSCONFIG_SET_STRING, "mode", mode, 0) < 0 ||
      ::fsconfig(system.get(), FSCONFIG_CMD_CREATE, nullptr, nullptr, 0) < 0) {
    os::throw_errno("fsconfig");
  }
  return os::checked(::fsmount(system.get(), FSMOUNT_CLOEXEC, MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV),
                     "fsmount");
}

void make_read_only(const os::Fd& mount) { change(mount, {.attr_set = MOUNT_ATTR_RDONLY}); }

bool attach(const os::Fd& mount, const Place& place) {
  if (::move_mount(mount.get(), "", place.file().get(), "",
                   MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_EMPTY_PATH) == 0) {
    return true;
  }
  if (errno != ENOENT) os::throw_errno("move_mount");
  return false;
}

// There is no such call for a descriptor, but one name in a directory that is held is as safe.
void detach(const fs::path& path) {
  if (::fchdir(Place(path.parent_path()).file().get()) < 0 ||
      ::umount2(path.filename().c_str(), MNT_DETACH | UMOUNT_NOFOLLOW) < 0) {
    os::throw_errno("umount");
  }
}

}  // namespace sandcell::runner
