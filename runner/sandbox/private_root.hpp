#pragma once

#include <filesystem>

namespace sandcell::runner {

// A directory directly beneath this user's private root. Creates both if need be.
// Throws if anybody else could look into the root or could have prepared it.
std::filesystem::path private_directory(const char* name);

}  // namespace sandcell::runner
