#include "runner/packages/find_paths.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <sstream>

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;

// Evaluated code may have filled the directory.
constexpr std::size_t most_matches = 16;
constexpr std::size_t most_entries = 10000;

void add_matches(const fs::path& directory, const fs::path& name, std::vector<fs::path>& found) {
  std::error_code unreadable;
  if (name.native().find('*') == std::string::npos) {
    if (fs::exists(directory / name, unreadable)) found.push_back(directory / name);
    return;
  }
  fs::directory_iterator entry(directory, unreadable);
  for (std::size_t seen = 0; entry != fs::directory_iterator() && seen < most_entries; ++seen) {
    if (::fnmatch(name.c_str(), entry->path().filename().c_str(), 0) == 0) found.push_back(*entry);
    entry.increment(unreadable);
  }
}

}  // namespace

std::vector<fs::path> entries_of(const std::string& search_path) {
  std::istringstream stream(search_path);
  std::vector<fs::path> entries;
  for (std::string entry; std::getline(stream, entry, ':');) entries.emplace_back(entry);
  return entries;
}

std::vector<fs::path> matches_in(const fs::path& directory, const fs::path& pattern) {
  std::vector<fs::path> found{directory};
  for (const fs::path& name : pattern) {
    std::vector<fs::path> deeper;
    for (const fs::path& parent : found) add_matches(parent, name, deeper);
    std::ranges::sort(deeper);
    deeper.resize(std::min(deeper.size(), most_matches));
    found = std::move(deeper);
  }
  return found;
}

}  // namespace sandcell::runner
