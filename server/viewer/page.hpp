#pragma once

#include <vector>

#include "runner/sandbox/embedded_files.hpp"

namespace sandcell::server {

// The files of page/, as they were at build time.
std::vector<runner::EmbeddedFile> page_files();

}  // namespace sandcell::server
