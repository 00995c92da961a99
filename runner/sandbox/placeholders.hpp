#pragma once

#include <filesystem>
#include <vector>

#include "os/fd.hpp"

namespace sandcell::runner {

// Protecting an absent path takes a mount point on the host: an empty directory, made here.
// Removing it would undo the mount in every sandbox, so it stays until its last user is gone.
class Placeholders {
 public:
  // Creates those that are absent, and shares those that another launch created. Parents first.
  explicit Placeholders(const std::vector<std::filesystem::path>& directories);
  Placeholders(const Placeholders&) = delete;
  Placeholders& operator=(const Placeholders&) = delete;
  ~Placeholders();

 private:
  os::Fd claim_;  // A locked file that lists what this launch uses.
};

// Removes the placeholders that no live launch uses, unless something has been put in them.
void reclaim_placeholders();

}  // namespace sandcell::runner
