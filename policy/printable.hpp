#pragma once

#include <string>
#include <string_view>

namespace sandcell::policy {

// One line of valid UTF-8 that cannot steer a terminal, or reorder or hide what a person reads.
// Different texts stay different.
std::string printable(std::string_view text);

// One word for a shell, quoted only if it has to be.
std::string shell_word(std::string_view text);

}  // namespace sandcell::policy
