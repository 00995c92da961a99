#pragma once

#include <filesystem>
#include <optional>

#include "policy/launch_context.hpp"

namespace sandcell::server::clients {

// The sandcell that a client is told to start, which has to be there for months.
struct Program {
  std::filesystem::path path;
  // Set if this executable is in a cache, as under uvx or `pipx run`. `path` is then for a copy.
  std::optional<std::filesystem::path> cached;
};

// Writes nothing. Throws std::runtime_error if a copy is needed and has no place.
Program lasting_program(const policy::LaunchContext& context);

// Copies both executables out of the cache, over any earlier copy. Throws std::system_error.
void copy_out_of_cache(const std::filesystem::path& cached, const std::filesystem::path& path);

}  // namespace sandcell::server::clients
