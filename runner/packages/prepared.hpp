#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace sandcell::runner {

// What a resolver script has made ready for one language.
struct Prepared {
  std::vector<std::filesystem::path> paths;
  std::optional<std::filesystem::path> python;
  std::optional<std::filesystem::path> duckdb;
  std::vector<std::string> extensions;
};

// Reads a file of `key=value` lines, which an install hook may have written. Throws
// std::runtime_error unless all that it names is there, and beneath `cache`.
Prepared read_prepared(const std::filesystem::path& file, const std::filesystem::path& cache);

// As read_prepared() takes it.
std::string as_lines(const Prepared& prepared);

}  // namespace sandcell::runner
