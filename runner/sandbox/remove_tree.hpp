#pragma once

#include <filesystem>

namespace sandcell::runner {

// Removes a directory that hostile code has filled, as far as it can. Follows no link, is not
// stopped by modes, and needs the same two descriptors at any depth.
void remove_tree(const std::filesystem::path& directory);

}  // namespace sandcell::runner
