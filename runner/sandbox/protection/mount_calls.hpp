#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>

#include "os/fd.hpp"

// The kernel's mount calls that work on descriptors. Failures are thrown as std::system_error.
namespace sandcell::runner {

// A file, held by descriptor so that what was checked is what is used. Empty if there is none.
class Place {
 public:
  // Follows no link, since sandboxed code can plant them. The last name may itself be one.
  explicit Place(const std::filesystem::path& path);

  explicit operator bool() const { return static_cast<bool>(file_); }
  const os::Fd& file() const { return file_; }

  bool is_directory() const { return S_ISDIR(status_.stx_mode); }
  bool is_link() const { return S_ISLNK(status_.stx_mode); }
  bool is_mount() const { return (status_.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0; }
  bool is_read_only() const;
  bool is_same_file(const Place& other) const;
  std::filesystem::path link_target() const;

 private:
  os::Fd file_;
  struct statx status_{};
};

// Each of these is attached nowhere yet. `attributes` are MOUNT_ATTR_ flags.
os::Fd copy_tree(const Place& place, std::uint64_t attributes);
os::Fd copy_as_writable(const Place& place);
os::Fd empty_directory(const char* mode);

void make_read_only(const os::Fd& mount);

// False if the place has been removed.
bool attach(const os::Fd& mount, const Place& place);
void detach(const std::filesystem::path& path);

}  // namespace sandcell::runner
