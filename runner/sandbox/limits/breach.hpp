#pragma once

#include <cstdint>
#include <string>

#include "policy/sandbox_settings.hpp"

namespace sandcell::runner {

enum class Limit : std::uint8_t { memory, processes, cell_time };

// Completes "Python ...", naming the setting and its value. The limit must be set.
std::string describe_breach(Limit limit, const policy::Limits& limits);

}  // namespace sandcell::runner
