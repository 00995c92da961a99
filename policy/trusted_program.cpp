#include "policy/trusted_program.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <sstream>

namespace sandcell::policy {
namespace {

namespace fs = std::filesystem;

bool user_can_change(const fs::path& path) {
  struct stat status{};
  return ::access(path.c_str(), W_OK) == 0 ||
         (::stat(path.c_str(), &status) == 0 && status.st_uid == ::geteuid());
}

bool sandbox_can_replace(const Policy& policy, fs::path path) {
  const fs::path& project = policy.working_directory;
  // An earlier session may have been allowed to write the project, even if this one is not.
  const bool in_project = !project.empty() && is_within(path, project) && !is_within(path, "/usr");
  for (; path.has_relative_path(); path = path.parent_path()) {
    const bool granted = policy.files.decide(path).access == Access::write;
    if ((granted || in_project) && user_can_change(path)) return true;
  }
  return false;
}

}  // namespace

bool sandbox_can_change(const Policy& policy, const fs::path& path) {
  const ResolvedPath resolved = resolve(path);
  return sandbox_can_replace(policy, resolved.path) ||
         std::ranges::any_of(resolved.links, [&](const Link& link) {
           return sandbox_can_replace(policy, link.path.parent_path());
         });
}

FoundProgram find_trusted_program(const Policy& policy, const std::string& name,
                                  const std::string& search_path) {
  FoundProgram found;
  const bool is_path = name.find('/') != std::string::npos;
  std::istringstream directories(is_path ? ":" : search_path);
  for (std::string directory; std::getline(directories, directory, ':');) {
    const fs::path candidate = fs::path(directory) / name;
    if (!candidate.is_absolute() || ::access(candidate.c_str(), X_OK) != 0) continue;
    if (!sandbox_can_change(policy, candidate)) return {candidate};
    found.refused = candidate;
  }
  return found;
}

}  // namespace sandcell::policy
