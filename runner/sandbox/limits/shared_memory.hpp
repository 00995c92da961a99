#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <vector>

#include "os/fd.hpp"

namespace sandcell::runner {

// A sandbox's private file systems in memory, such as /dev/shm, from outside.
class SharedMemory {
 public:
  // Leaves out a path at which the sandbox sees the host's files after all.
  SharedMemory(pid_t guest, const std::vector<std::filesystem::path>& paths);

  bool holds(dev_t device) const { return roots_.contains(device); }
  std::uint64_t bytes() const;

  // Removes the files of each that holds more than `bytes`. Follows no link, and enters nothing
  // that is mounted there.
  void clear_above(std::uint64_t bytes) const;

 private:
  void clear(const os::Fd& directory, int depth) const;

  std::map<dev_t, os::Fd> roots_;
};

}  // namespace sandcell::runner
