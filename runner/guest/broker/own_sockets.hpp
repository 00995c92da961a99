#pragma once

#include <cstdint>
#include <set>
#include <string_view>

#include "os/fd.hpp"
#include "runner/wire/messages.hpp"

namespace sandcell::guest {

// Tells the sandbox's Unix sockets from the host's. A socket is the sandbox's if it lies where only
// the sandbox makes any, or if one of its processes listens on it. In doubt it is the host's.
class OwnSockets {
 public:
  explicit OwnSockets(const wire::Confinement& confinement);

  bool has_file(const os::Fd& file) const;
  bool has_abstract_name(std::string_view name) const;

 private:
  bool private_network_;
  std::set<std::uint64_t> private_mounts_;
};

}  // namespace sandcell::guest
