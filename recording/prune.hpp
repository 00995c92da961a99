#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>

namespace sandcell::recording {

// Removes the journals that have not changed for `keep`, and then the oldest until all fit in
// `max_bytes`. A live one counts, but stays. Several servers may do this at once.
void prune(const std::filesystem::path& directory, std::chrono::days keep, std::uint64_t max_bytes);

}  // namespace sandcell::recording
