#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sandcell::runner {

// The entries of a search path such as PATH.
std::vector<std::filesystem::path> entries_of(const std::string& search_path);

// The first few paths that match a shell pattern beneath `directory`, in order.
std::vector<std::filesystem::path> matches_in(const std::filesystem::path& directory,
                                              const std::filesystem::path& pattern);

}  // namespace sandcell::runner
