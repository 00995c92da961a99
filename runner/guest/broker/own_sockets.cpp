#include "runner/guest/broker/own_sockets.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "runner/guest/broker/processes.hpp"
#include "runner/guest/broker/unix_listeners.hpp"

namespace sandcell::guest {
namespace {

namespace fs = std::filesystem;

std::optional<struct statx> describe(int directory, const char* path) {
  struct statx status{};
  if (statx(directory, path, AT_EMPTY_PATH, STATX_INO | STATX_MNT_ID, &status) < 0 ||
      (status.stx_mask & STATX_MNT_ID) == 0) {
    return std::nullopt;
  }
  return status;
}

bool holds(pid_t process, const fs::path& socket) {
  std::error_code error;
  fs::directory_iterator entry("/proc/" + std::to_string(process) + "/fd", error);
  for (; entry != fs::directory_iterator(); entry.increment(error)) {
    if (fs::read_symlink(entry->path(), error) == socket) return true;
  }
  return false;
}

bool is_held_inside(const UnixListener& listener) {
  const fs::path socket = "socket:[" + std::to_string(listener.socket_inode) + "]";
  return std::ranges::any_of(sandbox_processes(), [&](pid_t pid) { return holds(pid, socket); });
}

// All that match must be ours: a name can be in use once for each socket type.
bool only_ours_match(const auto& matches) {
  auto listeners = unix_listeners();
  std::erase_if(listeners, [&](const UnixListener& listener) { return !matches(listener); });
  return !listeners.empty() && std::ranges::all_of(listeners, is_held_inside);
}

}  // namespace

OwnSockets::OwnSockets(const wire::Confinement& confinement)
    : private_network_(confinement.private_network) {
  // No file can be moved or linked from one mount to another. A path that is not a mount of its
  // own shares one with files that are not private.
  for (const std::string& path : confinement.private_paths) {
    const auto status = describe(AT_FDCWD, path.c_str());
    if (status && (status->stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0) {
      private_mounts_.insert(status->stx_mnt_id);
    }
  }
}

bool OwnSockets::has_file(const os::Fd& file) const {
  const auto status = describe(file.get(), "");
  if (!status) return false;
  if (private_mounts_.contains(status->stx_mnt_id)) return true;
  return only_ours_match([&](const UnixListener& listener) {
    return listener.file_inode == status->stx_ino &&
           listener.device_major == status->stx_dev_major &&
           listener.device_minor == status->stx_dev_minor;
  });
}

bool OwnSockets::has_abstract_name(std::string_view name) const {
  return private_network_ ||
         only_ours_match([&](const UnixListener& listener) { return listener.name == name; });
}

}  // namespace sandcell::guest
