#pragma once

#include <string_view>

// One line each on stderr, never stdout. Control characters are escaped, since a message may quote
// text from a sandbox. A line that would block is dropped and counted.
namespace sandcell::os {

void log_info(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);

}  // namespace sandcell::os
