#pragma once

#include "os/fd.hpp"

namespace sandcell::guest {

// Gives the server our mount namespace, which it completes and repairs from outside, and waits
// until every mount is there. False if the server gave up.
bool await_mounts(const os::Fd& gate);

}  // namespace sandcell::guest
