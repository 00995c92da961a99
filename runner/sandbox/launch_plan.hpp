#pragma once

#include <filesystem>
#include <vector>

#include "policy/policy.hpp"
#include "runner/sandbox/file_view.hpp"
#include "runner/sandbox/storage.hpp"

namespace sandcell::runner {

struct Mount {
  enum class Kind {
    read_only,         // The host's path.
    writable,          // The host's path.
    host_device,       // The host's node, which may be opened.
    hidden_file,       // `source` in its place, as a rule one that cannot be read.
    hidden_directory,  // Empty, but for later mounts.
    directory,         // Made within a hidden one.
    link,              // To `source`, made within a hidden directory.
    pinned_link,       // The host's link to `source`, mounted on itself so that it stays.
    devices,           // A /dev with only the harmless ones.
    memory,            // Private and writable.
    processes,         // A read-only /proc.
  };
  Kind kind = Kind::read_only;
  std::filesystem::path path;
  std::filesystem::path source;
  // The private directory in which its mount point has to be made. Empty if that is the host's.
  std::filesystem::path scaffold;
  bool late = false;  // Made not by bubblewrap but after it, before any job starts.

  bool is_stand_in() const {
    return kind == Kind::devices || kind == Kind::memory || kind == Kind::processes;
  }
};

// How a policy maps on to the kernel.
struct LaunchPlan {
  std::vector<Mount> mounts;  // Each comes after those above it. The first is for "/".
  // Directories that are mount points in a writable place, parents first. Some may be absent.
  std::vector<std::filesystem::path> placeholders;
  std::vector<std::filesystem::path> writable_roots;
  std::filesystem::path working_directory;
  policy::Environment environment;
};

// Touches nothing. Throws std::runtime_error if a rule's path has since become a link.
LaunchPlan plan_launch(const policy::Policy& policy, const StoragePaths& storage,
                       const std::filesystem::path& guest, const FileView& view);

}  // namespace sandcell::runner
