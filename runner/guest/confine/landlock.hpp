#pragma once

#include <cstdint>
#include <vector>

#include "os/fd.hpp"
#include "runner/guest/confine/listed_sockets.hpp"
#include "runner/wire/messages.hpp"

namespace sandcell::guest {

// From here on, Landlock keeps the host's Unix sockets out of reach by itself.
constexpr std::uint32_t landlock_abi_for_sockets = 9;

// The kernel's Landlock version, or 0 if it has none.
std::uint32_t landlock_abi();

// Closes what read-only mounts leave open, as far as `abi` can: writes to FIFOs and through
// /proc/self/fd, and Unix sockets, named or abstract, that were made outside. Throws below ABI 2.
void apply_landlock(std::uint32_t abi, const wire::Confinement& confinement,
                    const std::vector<os::Fd>& writable_files, const ListedSockets& listed);

}  // namespace sandcell::guest
