#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string_view>

namespace sandcell::os {

// Gives the file these contents in one step: a reader, or a crash, sees the old ones or the new.
// An existing file keeps its mode and owner; a new one gets `new_mode` less the umask, and its
// missing directories. A link is kept and its target replaced, so the caller must trust the link.
// Throws std::system_error, also for a file that the user may not write.
void replace_file(const std::filesystem::path& path, std::string_view contents, mode_t new_mode);

}  // namespace sandcell::os
