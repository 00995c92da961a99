#pragma once

#include <filesystem>
#include <optional>

#include "runner/sandbox/limits/breach.hpp"

namespace sandcell::runner {

// A cgroup beneath which this process may make its own.
struct Delegation {
  int version = 2;
  std::filesystem::path mount;
  std::filesystem::path directory;
};

// For the memory or the process limit. None if SANDCELL_LIMITS=watchdog. Looks only once.
// Throws std::runtime_error if that variable has any other value.
const std::optional<Delegation>& delegation_for(Limit limit);

}  // namespace sandcell::runner
