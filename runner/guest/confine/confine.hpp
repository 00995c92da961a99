#pragma once

#include <vector>

#include "os/fd.hpp"
#include "runner/wire/messages.hpp"

namespace sandcell::guest {

// Restricts this process, and so all that it starts, for good. Jobs thus share one Landlock domain
// and can reach each other's sockets. Call while there is one thread. Throws on failure.
void confine(const wire::Confinement& confinement, const std::vector<os::Fd>& writable_files);

}  // namespace sandcell::guest
