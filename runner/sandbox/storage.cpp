#include "runner/sandbox/storage.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <system_error>
#include <utility>

#include "os/random.hpp"
#include "policy/paths.hpp"
#include "runner/sandbox/embedded_files.hpp"
#include "runner/sandbox/janitor.hpp"
#include "runner/sandbox/placeholders.hpp"
#include "runner/sandbox/private_root.hpp"
#include "runner/sandbox/remove_tree.hpp"
#include "runner/sandbox/runtime_files.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;

// Empty if somebody else holds the directory, or has removed it.
// systemd-tmpfiles honours the same lock, and leaves a long session's files alone.
os::Fd try_lock(const fs::path& directory) {
  os::Fd lock(::open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (lock && ::flock(lock.get(), LOCK_EX | LOCK_NB) == 0 &&
      ::access(directory.c_str(), F_OK) == 0) {
    return lock;
  }
  if (errno != ENOENT && errno != EWOULDBLOCK) os::throw_errno("cannot lock " + directory.string());
  return {};
}

void make_directory(const fs::path& path) {
  if (::mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) {
    os::throw_errno("cannot create " + path.string());
  }
}

void make_own_files(const StoragePaths& paths) {
  for (const fs::path* path : {&paths.temporary, &paths.home, &paths.results}) {
    make_directory(*path);
  }
  if (::mknod(paths.unreadable.c_str(), S_IFREG, 0) != 0 && errno != EEXIST) {
    os::throw_errno("cannot create " + paths.unreadable.string());
  }
}

// Shared by every server of this build, for as long as it runs.
void hold_runtime(const fs::path& directory) {
  static os::Fd lock;
  struct stat status{};
  while (!lock || ::fstat(lock.get(), &status) != 0 || status.st_nlink == 0) {
    make_directory(directory);
    lock.reset(::open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (lock ? TEMP_FAILURE_RETRY(::flock(lock.get(), LOCK_SH)) != 0 : errno != ENOENT) {
      os::throw_errno("cannot lock " + directory.string());
    }
  }
}

void sweep_runtimes() {
  for (const fs::directory_entry& entry : fs::directory_iterator(private_directory("runtime"))) {
    if (entry.path().filename() == embedded_digest()) continue;
    if (const os::Fd lock = try_lock(entry.path())) remove_tree(entry.path());
  }
}

void sweep_sessions() {
  for (const fs::directory_entry& entry : fs::directory_iterator(private_directory("sessions"))) {
    if (const os::Fd lock = try_lock(entry.path())) remove_tree(entry.path());
  }
}

}  // namespace

// Only what exists can be masked, and another server may put a token here at any time.
// If this user cannot create the directory, neither can that server.
void make_state_directory(const policy::LaunchContext& context) {
  const fs::path state = context.state_directory();
  std::error_code ignored;
  if (context.home && policy::is_within(state, *context.home) &&
      !fs::exists(*context.home, ignored)) {
    return;
  }
  if (::mkdir(state.c_str(), 0700) == 0 || errno != ENOENT) return;
  fs::create_directories(state.parent_path(), ignored);
  ::mkdir(state.c_str(), 0700);
}

Storage::Storage(const policy::LaunchContext& context) : context_(context) {
  const fs::path sessions = private_directory("sessions");
  // A sweep can take a new directory before it is locked. That one is then the sweep's to remove.
  while (!lock_) {
    directory_ = sessions / os::random_hex(6);
    make_directory(directory_);
    lock_ = try_lock(directory_);
  }
  paths_ = {.temporary = directory_ / "tmp",
            .home = directory_ / "home",
            .results = directory_ / "results",
            .runtime = private_directory("runtime") / embedded_digest(),
            .unreadable = directory_ / "unreadable"};
  make_own_files(paths_);  // The runtime's come with the first sandbox, which calls restore().
  make_state_directory(context);
}

Storage::~Storage() {
  clean_in_background([directory = directory_, lock = std::make_shared<os::Fd>(std::move(lock_))] {
    remove_tree(directory);
  });
}

void Storage::restore() const {
  make_own_files(paths_);
  make_directory(paths_.runtime.parent_path());
  hold_runtime(paths_.runtime);
  unpack(embedded_files(), paths_.runtime);
}

void sweep_abandoned_storage(const policy::LaunchContext& /*context*/) {
  clean_in_background(reclaim_placeholders);
  clean_in_background(sweep_sessions);
  clean_in_background(sweep_runtimes);
}

void finish_storage_removal() { finish_cleaning(); }

}  // namespace sandcell::runner
