#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string_view>

namespace sandcell::os {

enum class Links { follow, refuse };

// Gives the file these contents in one step: a reader, or a crash, sees the old ones or the new.
// An existing file keeps its mode and owner; a new one gets `new_mode` less the umask, and its
// missing directories. A link that is followed is kept and its target replaced: the caller must
// trust it. Throws std::system_error, also for a file that the user may not write.
void replace_file(const std::filesystem::path& path, std::string_view contents, mode_t new_mode,
                  Links links = Links::follow);

}  // namespace sandcell::os
