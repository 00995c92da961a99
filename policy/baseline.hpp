#pragma once

#include <filesystem>
#include <vector>

namespace sandcell::policy {

// What programs need in order to run, and so what the minimal baseline shows.
std::vector<std::filesystem::path> system_paths();

// What it hides among those. It matters to root, who owns these files even without capabilities.
std::vector<std::filesystem::path> system_secrets();

}  // namespace sandcell::policy
