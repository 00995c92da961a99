#pragma once

#include <sys/stat.h>

#include <filesystem>

#include "os/fd.hpp"

// Reaches files in the working directory, and none outside it.
namespace sandcell::guest {

// Throws std::runtime_error with the reason that errno gives.
[[noreturn]] void fail();

// Makes an absolute path within the workspace relative. Throws for one that plainly leaves it.
std::filesystem::path in_workspace(const std::filesystem::path& path);

// The kernel refuses every `..` and link that leads outside, so there is no race to lose.
// Returns no descriptor, with errno set, on failure.
os::Fd try_open_beneath(const std::filesystem::path& relative, int flags);
os::Fd open_beneath(const std::filesystem::path& relative, int flags);

// Throws for a directory, a FIFO and the like.
void require_regular(const struct stat& status);

}  // namespace sandcell::guest
