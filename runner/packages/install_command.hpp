#pragma once

#include <optional>
#include <string>
#include <vector>

#include "policy/language.hpp"

namespace sandcell::runner {

// If the cell seems to run an installer, the words that it gives as packages, unchecked.
std::optional<std::vector<std::string>> find_install_command(policy::Language language,
                                                             const std::string& code);

}  // namespace sandcell::runner
