#pragma once

#include <cstdint>

namespace sandcell::os {

// Lets this process open as many descriptors as its hard limit allows. The usual soft limit of
// 1,024 is too few for a proxy.
void raise_descriptor_limit();

// The soft limit that this process was started with, for children that may use select().
std::uint32_t inherited_descriptor_limit();

}  // namespace sandcell::os
