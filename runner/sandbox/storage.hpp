#pragma once

#include <filesystem>

#include "os/fd.hpp"
#include "policy/launch_context.hpp"

namespace sandcell::runner {

// Each has the same path inside the sandbox as outside.
struct StoragePaths {
  std::filesystem::path temporary;   // TMPDIR. Writable inside.
  std::filesystem::path home;        // Caches, and HOME on the minimal baseline. Writable inside.
  std::filesystem::path results;     // Cut output and surplus images. Read-only inside.
  std::filesystem::path runtime;     // The embedded files, shared by sessions. Read-only inside.
  std::filesystem::path unreadable;  // An empty file of mode 000, to mount over denied files.
};

// One session's private directory, which outlives restarts of its sandbox.
class Storage {
 public:
  // Throws std::exception, with the cause and the fix, if there is no safe place for it.
  explicit Storage(const policy::LaunchContext& context);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  // Removes the directory on another thread. A normal exit of the process waits for that.
  ~Storage();

  const policy::LaunchContext& context() const { return context_; }
  const StoragePaths& paths() const { return paths_; }
  const std::filesystem::path& temporary() const { return paths_.temporary; }
  const std::filesystem::path& results() const { return paths_.results; }
  const std::filesystem::path& runtime() const { return paths_.runtime; }

  // Puts back whatever a cleaner of old temporary files has taken. Cheap if that is nothing.
  void restore() const;

 private:
  policy::LaunchContext context_;
  std::filesystem::path directory_;
  os::Fd lock_;  // Tells a sweep that the directory is in use.
  StoragePaths paths_;
};

// Makes the directory of tokens and recordings, if it can. A Storage does so by itself.
void make_state_directory(const policy::LaunchContext& context);

// Starts removing the storage and placeholders of servers that were killed, and the runtime
// files of builds that are not running. Returns at once.
void sweep_abandoned_storage(const policy::LaunchContext& context);

// Waits for all removals. Needed only before leaving by _exit(), exec or a raised signal.
void finish_storage_removal();

}  // namespace sandcell::runner
