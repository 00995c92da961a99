#pragma once

#include <filesystem>
#include <vector>

namespace sandcell::policy {

struct Link {
  std::filesystem::path path;    // Its parent is resolved.
  std::filesystem::path target;  // As stored in the link.
};

struct ResolvedPath {
  std::filesystem::path path;  // Without links, dots or a trailing slash.
  std::vector<Link> links;     // Followed on the way. Whoever can replace one chooses `path`.
  bool exists = false;
};

// Follows an absolute path as the kernel would, and goes on by name where it does not exist.
ResolvedPath resolve(const std::filesystem::path& path);

// Whether `path` is `directory` or lies beneath it. Both are resolved.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& directory);

}  // namespace sandcell::policy
