#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "recording/entry.hpp"

namespace sandcell::recording {

struct Stored {
  std::string id;
  std::filesystem::path file;
  Time changed;
  std::uint64_t bytes = 0;
};

// Where the journals are, beneath LaunchContext::state_directory().
std::filesystem::path directory_in(const std::filesystem::path& state);

// The one that changed last comes first. Empty if the directory is absent.
std::vector<Stored> list(const std::filesystem::path& directory);

// By its id or a unique start of it; "" is the latest. Throws std::runtime_error, for the user.
Stored find(const std::filesystem::path& directory, const std::string& id);

// Whether a server is still writing it.
bool is_live(const Stored& stored);

}  // namespace sandcell::recording
