#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sandcell::guest {

struct UnixListener {
  std::uint32_t socket_inode = 0;
  std::string name;  // An abstract one begins with a zero byte.
  // The file that it is bound to; zeros for an abstract one.
  std::uint32_t file_inode = 0;
  std::uint32_t device_major = 0;
  std::uint32_t device_minor = 0;
};

// The listening Unix sockets of this network namespace; none if the kernel will not tell.
std::vector<UnixListener> unix_listeners();

}  // namespace sandcell::guest
