#pragma once

#include <cstddef>
#include <string>

namespace sandcell::os {

// `bytes` unguessable bytes, as lower-case hexadecimal.
std::string random_hex(std::size_t bytes);

}  // namespace sandcell::os
