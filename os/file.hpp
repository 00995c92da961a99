#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

namespace sandcell::os {

// The first `limit` bytes of a file, or nothing (with errno set) if it cannot be read.
// Never waits for a FIFO.
std::optional<std::string> read_file(const std::filesystem::path& path, std::size_t limit);

}  // namespace sandcell::os
