#include "policy/paths.hpp"

#include <string_view>
#include <system_error>

namespace sandcell::policy {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_links = 40;  // As in the kernel.

void follow(const fs::path& path, ResolvedPath& resolved) {
  for (const fs::path& name : path) {
    if (name.empty() || name == ".") continue;
    const fs::path next = name == ".." ? resolved.path.parent_path() : resolved.path / name;
    std::error_code not_a_link;
    const fs::path target = fs::read_symlink(next, not_a_link);
    if (not_a_link || resolved.links.size() == max_links) {
      resolved.path = next;
      resolved.exists = not_a_link == std::errc::invalid_argument;
    } else {
      resolved.links.push_back({next, target});
      follow(target, resolved);
    }
  }
}

}  // namespace

ResolvedPath resolve(const fs::path& path) {
  ResolvedPath resolved;
  follow(path, resolved);
  return resolved;
}

bool is_within(const fs::path& path, const fs::path& directory) {
  const std::string_view inner = path.native();
  const std::string_view outer = directory.native();
  if (outer == "/") return true;
  return inner.starts_with(outer) && (inner.size() == outer.size() || inner[outer.size()] == '/');
}

}  // namespace sandcell::policy
