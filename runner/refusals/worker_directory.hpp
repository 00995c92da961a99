#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <vector>

namespace sandcell::runner {

// The current directory of the worker whose stdin is `input`, as the sandbox names it. It comes
// from /proc, so that a cell which needs no explanation pays nothing. Parents must come first.
std::optional<std::filesystem::path> worker_directory(int input,
                                                      const std::vector<pid_t>& processes);

}  // namespace sandcell::runner
