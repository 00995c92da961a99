#pragma once

#include <filesystem>
#include <vector>

#include "runner/sandbox/embedded_files.hpp"

namespace sandcell::runner {

// Writes those of the files that are missing or incomplete. Each appears atomically and the
// directory is never replaced, so servers can do this at once, and beneath running sandboxes.
void unpack(const std::vector<EmbeddedFile>& files, const std::filesystem::path& directory);

}  // namespace sandcell::runner
