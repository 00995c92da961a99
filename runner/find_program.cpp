#include "runner/find_program.hpp"

#include <unistd.h>

#include <sstream>

namespace sandcell::runner {

namespace fs = std::filesystem;

bool is_program(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable) && ::access(path.c_str(), X_OK) == 0;
}

fs::path on_path(const std::string& name, const policy::LaunchContext& context) {
  std::istringstream directories(policy::value_of(context.environment, "PATH"));
  for (std::string directory; std::getline(directories, directory, ':');) {
    if (auto path = context.directory / directory / name; is_program(path)) return path;
  }
  return {};
}

}  // namespace sandcell::runner
