#pragma once

#include <string>
#include <vector>

#include "os/fd.hpp"

namespace sandcell::guest {

// The host's Unix sockets that the policy names, as they are when the sandbox starts. What is
// allowed is the file, so nothing that later takes its name gains by it.
class ListedSockets {
 public:
  // Passes over a path that leads through a link, or to anything but a socket.
  explicit ListedSockets(const std::vector<std::string>& paths);

  const std::vector<os::Fd>& files() const { return files_; }
  bool contains(const os::Fd& file) const;

 private:
  std::vector<os::Fd> files_;  // While they are open, no other file gets their inode numbers.
};

}  // namespace sandcell::guest
