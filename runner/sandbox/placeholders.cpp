#include "runner/sandbox/placeholders.hpp"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <exception>
#include <fstream>
#include <ranges>
#include <set>
#include <string>

#include "os/random.hpp"
#include "runner/sandbox/private_root.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;

// Opens a path's parent without following a link, since sandboxed code may be at work nearby.
os::Fd open_parent(const fs::path& path) {
  const open_how how{.flags = O_PATH | O_DIRECTORY | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
  return os::Fd(static_cast<int>(
      ::syscall(SYS_openat2, AT_FDCWD, path.parent_path().c_str(), &how, sizeof how)));
}

void create(const fs::path& path) {
  const os::Fd parent = open_parent(path);
  if (!parent || (::mkdirat(parent.get(), path.filename().c_str(), 0777) != 0 && errno != EEXIST)) {
    os::throw_errno("cannot protect the absent path " + path.string());
  }
}

void remove_if_empty(const fs::path& path) {
  if (const os::Fd parent = open_parent(path)) {
    ::unlinkat(parent.get(), path.filename().c_str(), AT_REMOVEDIR);
  }
}

// The claims of all of this user's launches. Each is a file of NUL-terminated paths, which its
// launch keeps locked. Only one process at a time has the ledger, for a few system calls.
class Ledger {
 public:
  Ledger()
      : directory_(private_directory("placeholders")),
        lock_(os::checked(::open(directory_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC),
                          "cannot open " + directory_.string())) {
    while (::flock(lock_.get(), LOCK_EX) != 0) {
      if (errno != EINTR) os::throw_errno("cannot lock " + directory_.string());
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(directory_)) read(entry.path());
  }
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;
  // A child between fork and exec has the descriptor too, so closing it would not be enough.
  ~Ledger() { ::flock(lock_.get(), LOCK_UN); }

  bool lists(const fs::path& path) const {
    return in_use_.contains(path.native()) || released_.contains(path.native());
  }

  os::Fd claim(const std::vector<fs::path>& paths) const {
    const fs::path name = directory_ / os::random_hex(8);
    os::Fd file = os::checked(::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600),
                              "cannot create " + name.string());
    if (::flock(file.get(), LOCK_EX | LOCK_NB) != 0)
      os::throw_errno("cannot lock " + name.string());
    std::string text;
    for (const fs::path& path : paths) text.append(path.native()).push_back('\0');
    os::write_all(file.get(), text);
    return file;
  }

  void remove_unused() const {
    for (const std::string& path : std::views::reverse(released_)) {  // Children first.
      if (!in_use_.contains(path)) remove_if_empty(path);
    }
    for (const fs::path& name : ended_) ::unlink(name.c_str());
  }

 private:
  void read(const fs::path& name) {
    const os::Fd file =
        os::checked(::open(name.c_str(), O_RDONLY | O_CLOEXEC), "cannot open " + name.string());
    const bool ended = ::flock(file.get(), LOCK_SH | LOCK_NB) == 0;
    if (ended) ended_.push_back(name);
    std::ifstream stream(name);
    for (std::string path; std::getline(stream, path, '\0');) {
      (ended ? released_ : in_use_).insert(path);
    }
  }

  fs::path directory_;
  os::Fd lock_;
  std::set<std::string> in_use_;
  std::set<std::string> released_;
  std::vector<fs::path> ended_;
};

}  // namespace

Placeholders::Placeholders(const std::vector<fs::path>& directories) {
  if (directories.empty()) return;
  const Ledger ledger;
  std::vector<fs::path> ours;
  for (const fs::path& path : directories) {
    if (ledger.lists(path) || !fs::exists(fs::symlink_status(path))) ours.push_back(path);
  }
  if (ours.empty()) return;
  // Recorded first, so that being killed at any point leaves nothing that a sweep cannot find.
  claim_ = ledger.claim(ours);
  for (const fs::path& path : ours) create(path);
}

Placeholders::~Placeholders() {
  if (!claim_) return;
  ::flock(claim_.get(), LOCK_UN);
  try {
    reclaim_placeholders();
  } catch (const std::exception&) {
    return;  // The claim is released, so the next sweep does this.
  }
}

void reclaim_placeholders() { Ledger().remove_unused(); }

}  // namespace sandcell::runner
