#pragma once

#include <string_view>

namespace sandcell::runner {

enum class Proc { fresh, inherited };

// The kernel grants a fresh /proc only if a whole one is already in view. Containers cover parts.
Proc available_proc(std::string_view mountinfo);

}  // namespace sandcell::runner
