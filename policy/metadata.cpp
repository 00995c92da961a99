#include "policy/metadata.hpp"

#include <array>
#include <fstream>
#include <optional>
#include <string_view>
#include <system_error>

namespace sandcell::policy {
namespace {

namespace fs = std::filesystem;

// Where one of Git's one-line pointer files leads.
std::optional<fs::path> git_pointer(const fs::path& file, std::string_view prefix) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return std::nullopt;
  std::array<char, 4096> buffer{};
  std::ifstream(file).getline(buffer.data(), buffer.size());
  std::string_view line = buffer.data();
  if (line.ends_with('\r')) line.remove_suffix(1);
  if (!line.starts_with(prefix) || line == prefix) return std::nullopt;
  return file.parent_path() / line.substr(prefix.size());
}

}  // namespace

std::vector<fs::path> protected_metadata(const fs::path& root) {
  std::vector<fs::path> paths{root / ".git", root / ".agents", root / ".codex", root / ".aws"};
  if (const auto repository = git_pointer(root / ".git", "gitdir: ")) {
    paths.push_back(*repository);
    // A linked worktree takes its hooks and configuration from the main repository.
    if (const auto common = git_pointer(*repository / "commondir", "")) paths.push_back(*common);
  }
  return paths;
}

std::vector<fs::path> protected_client_files(const fs::path& workspace) {
  std::vector<fs::path> paths{workspace / ".claude"};
  const fs::path servers = workspace / ".mcp.json";
  std::error_code ignored;
  if (fs::exists(fs::symlink_status(servers, ignored))) paths.push_back(servers);
  return paths;
}

}  // namespace sandcell::policy
