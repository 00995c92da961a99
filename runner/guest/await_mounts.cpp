#include "runner/guest/await_mounts.hpp"

#include <fcntl.h>

#include "runner/wire/channel.hpp"

namespace sandcell::guest {

bool await_mounts(const os::Fd& gate) {
  const os::Fd mounts = os::checked(open("/proc/self/ns/mnt", O_RDONLY | O_CLOEXEC),
                                    "cannot open the mount namespace");
  const auto outcome = wire::Packet(wire::Ready{}, {mounts.get()}).send(gate.get());
  return outcome == wire::Packet::Outcome::sent && wire::receive(gate.get()).has_value();
}

}  // namespace sandcell::guest
