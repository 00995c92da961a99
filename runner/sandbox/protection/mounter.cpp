#include "runner/sandbox/protection/mounter.hpp"

#include <fcntl.h>
#include <sys/mount.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>

#include "runner/sandbox/protection/two_views.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;
using Kind = Mount::Kind;

void require_unchanged(bool unchanged) {
  if (!unchanged) throw std::runtime_error("it changed while it was being mounted");
}

void require_made(int result) {
  if (result < 0 && errno != EEXIST) os::throw_errno("cannot make a mount point");
}

// A mount that shows something other than the host's file.
bool covers(const Place& inside, const Place& outside) {
  return inside.is_mount() && !inside.is_same_file(outside);
}

bool is_in_place(Kind kind, const Place& inside, const Place& outside) {
  if (kind == Kind::hidden_file || kind == Kind::hidden_directory) return covers(inside, outside);
  const bool writable = kind == Kind::writable || kind == Kind::host_device;
  return inside.is_mount() && inside.is_same_file(outside) &&
         inside.is_read_only() == (!writable || outside.is_read_only());
}

std::uint64_t attributes_of(const Mount& mount) {
  if (mount.kind == Kind::host_device) return MOUNT_ATTR_NOSUID;
  if (mount.kind != Kind::writable) return MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV | MOUNT_ATTR_RDONLY;
  return MOUNT_ATTR_NOSUID | (policy::is_within(mount.path, "/dev") ? 0 : MOUNT_ATTR_NODEV);
}

class Mounter {
 public:
  Mounter(os::Fd mount_namespace, const std::vector<Mount>& mounts)
      : views_(std::move(mount_namespace)) {
    for (const Mount& mount : mounts) scaffold_paths_.insert(mount.scaffold.native());
  }

  void apply(const Mount& mount) {
    // The host cannot take these away.
    if (mount.path == "/" || mount.is_stand_in() || policy::is_within(mount.path, "/proc")) return;
    if (mount.kind == Kind::link || mount.kind == Kind::directory) {
      if (!views_.in_sandbox(mount.path)) make_stub(mount, true);
      return;
    }
    const Place outside = views_.on_host(mount.path);
    if (mount.kind == Kind::pinned_link && outside.link_target() != mount.source) {
      throw std::runtime_error("that symbolic link now leads elsewhere. Start the server again");
    }
    require_unchanged(outside && outside.is_link() == (mount.kind == Kind::pinned_link));
    if (mount.late || lies_in_new_mount(mount.path) ||
        !is_in_place(mount.kind, views_.in_sandbox(mount.path), outside)) {
      make(mount, outside);
    }
  }

  void seal() {
    views_.in_sandbox("/");
    for (const std::string& path : unsealed_) make_read_only(scaffolds_.at(path));
  }

 private:
  bool lies_in_new_mount(fs::path path) const {
    while (path.has_relative_path() && !made_.contains(path.native())) path = path.parent_path();
    return path.has_relative_path();
  }

  void make(const Mount& mount, const Place& outside) {
    const bool hides = mount.kind == Kind::hidden_directory;
    const bool leads_on = hides && scaffold_paths_.contains(mount.path.native());
    os::Fd tree = hides ? empty_directory(leads_on ? "0111" : "0") : copy_source(mount, outside);
    if (hides && !leads_on) make_read_only(tree);
    if (!mount.scaffold.empty() && !views_.in_sandbox(mount.path))
      make_stub(mount, outside.is_directory());
    put(tree, mount);
    made_.insert(mount.path.native());
    if (!leads_on) return;
    scaffolds_[mount.path.native()] = std::move(tree);
    unsealed_.push_back(mount.path.native());
  }

  os::Fd copy_source(const Mount& mount, const Place& outside) {
    views_.return_to_host();
    if (mount.kind != Kind::hidden_file) return copy_tree(outside, attributes_of(mount));
    return copy_tree(Place(mount.source), attributes_of(mount));
  }

  void put(const os::Fd& tree, const Mount& mount) {
    const Place target = views_.in_sandbox(mount.path);
    require_unchanged(target && target.is_link() == (mount.kind == Kind::pinned_link));
    if (attach(tree, target)) return;
    // Nothing can be mounted on a removed file, such as a granted one that an editor has replaced.
    // Only in a scaffold is it safe to uncover what lies beneath.
    require_unchanged(!mount.scaffold.empty() && target.is_mount());
    detach(mount.path);
    require_unchanged(attach(tree, views_.in_sandbox(mount.path)));
  }

  // A writable way into a scaffold, which is known not to be the host's directory.
  const os::Fd& open_scaffold(const fs::path& path) {
    os::Fd& handle = scaffolds_[path.native()];
    if (handle) return handle;
    const Place outside = views_.on_host(path);
    const Place inside = views_.in_sandbox(path);
    require_unchanged(covers(inside, outside));
    handle = copy_as_writable(inside);
    struct stat status{};
    if (::fstat(handle.get(), &status) == 0 && (status.st_mode & ACCESSPERMS) == 0) {
      require_made(::fchmodat(handle.get(), ".", 0111, 0));
    }
    return handle;
  }

  void make_stub(const Mount& mount, bool is_directory) {
    os::Fd parent = os::duplicate(open_scaffold(mount.scaffold).get());
    for (const fs::path& name : mount.path.lexically_relative(mount.scaffold).parent_path()) {
      require_made(::mkdirat(parent.get(), name.c_str(), 0755));
      parent = os::checked(
          ::openat(parent.get(), name.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC),
          "cannot make a mount point");
    }
    const fs::path name = mount.path.filename();
    if (mount.kind == Kind::link) {
      require_made(::symlinkat(mount.source.c_str(), parent.get(), name.c_str()));
    } else if (is_directory) {
      require_made(::mkdirat(parent.get(), name.c_str(), 0111));
    } else {
      require_made(::mknodat(parent.get(), name.c_str(), S_IFREG, 0));
    }
  }

  TwoViews views_;
  std::set<std::string> scaffold_paths_;
  std::map<std::string, os::Fd> scaffolds_;
  std::vector<std::string> unsealed_;
  std::set<std::string> made_;
};

}  // namespace

void make_mounts(os::Fd mount_namespace, const std::vector<Mount>& mounts) {
  ::umask(0);
  Mounter mounter(std::move(mount_namespace), mounts);
  std::string fault;
  for (const Mount& mount : mounts) {
    try {
      mounter.apply(mount);
    } catch (const std::exception& error) {
      if (fault.empty()) fault.append(mount.path).append(": ").append(error.what());
    }
  }
  mounter.seal();
  if (!fault.empty()) throw std::runtime_error(fault);
}

}  // namespace sandcell::runner
