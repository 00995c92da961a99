#include "runner/sandbox/late_mounts.hpp"

#include <algorithm>
#include <set>
#include <string>

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;

// Up to here, bubblewrap is quicker than starting the helper.
constexpr std::size_t few_mounts = 28;

// The guest, the places where its loader and C library may be, and all that leads to those.
std::set<std::string> needed_to_start(const fs::path& guest) {
  std::set<std::string> needed;
  for (fs::path path :
       std::initializer_list<fs::path>{guest, "/lib", "/lib64", "/usr/lib", "/usr/lib64",
                                       "/etc/ld.so.cache", "/nix/store", "/dev/shm"}) {
    while (needed.insert(path).second) path = path.parent_path();
  }
  return needed;
}

}  // namespace

void defer_mounts(std::vector<Mount>& mounts, const fs::path& guest) {
  const auto is_stub = [](const Mount& mount) {
    return mount.kind == Mount::Kind::link || mount.kind == Mount::Kind::directory;
  };
  if (mounts.size() - std::ranges::count_if(mounts, is_stub) <= few_mounts) return;
  const std::set<std::string> needed = needed_to_start(guest);
  std::set<std::string> late;
  for (Mount& mount : mounts) {
    if (is_stub(mount)) {
      mount.late = late.contains(mount.scaffold.native());
    } else if (!mount.is_stand_in() && !needed.contains(mount.path.native()) &&
               !policy::is_within(mount.path, "/proc")) {
      mount.late = true;
      late.insert(mount.path.native());
    }
  }
}

}  // namespace sandcell::runner
