#include "runner/sandbox/remove_tree.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <string_view>

#include "os/fd.hpp"
#include "os/random.hpp"

namespace sandcell::runner {
namespace {

struct CloseDirectory {
  void operator()(DIR* directory) const { ::closedir(directory); }
};

// Calls `change(directory, name)` for each entry, and says whether any call changed something.
template <typename Change>
bool change_entries(int parent, const char* name, Change change) {
  os::Fd fd(::openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  const std::unique_ptr<DIR, CloseDirectory> listing(fd ? ::fdopendir(fd.get()) : nullptr);
  if (!listing) return false;
  const int directory = fd.release();
  bool changed = false;
  while (const dirent* entry = ::readdir(listing.get())) {
    const std::string_view found = entry->d_name;
    if (found != "." && found != ".." && change(directory, entry->d_name)) changed = true;
  }
  return changed;
}

// Removes a file or an empty directory. Any other directory is left open to its owner.
bool remove_entry(int directory, const char* name) {
  if (::unlinkat(directory, name, 0) == 0) return true;
  if (errno != EISDIR) return false;
  if (::unlinkat(directory, name, AT_REMOVEDIR) == 0) return true;
  ::fchmodat(directory, name, 0700, AT_SYMLINK_NOFOLLOW);
  return false;
}

// Instead of descending, moves what it cannot yet remove up to the top, for a later pass.
bool flatten(int top, const char* child) {
  return remove_entry(top, child) || change_entries(top, child, [top](int from, const char* name) {
           return remove_entry(from, name) ||
                  ::renameat(from, name, top, os::random_hex(8).c_str()) == 0;
         });
}

}  // namespace

void remove_tree(const std::filesystem::path& directory) {
  while (change_entries(AT_FDCWD, directory.c_str(), flatten)) {
  }
  ::rmdir(directory.c_str());
}

}  // namespace sandcell::runner
