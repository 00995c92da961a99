#include "policy/resolver/user_files.hpp"

#include <algorithm>
#include <fstream>

#include "policy/named_paths.hpp"
#include "policy/resolver/text.hpp"
#include "policy/resolver_policy.hpp"

namespace sandcell::policy {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_file_bytes = std::size_t{1} << 20;

// Started in the home directory, a server has no clone: only what is writable counts.
bool is_exposed(const ResolvedPath& resolved, const Policy& workers, const LaunchContext& context) {
  const bool has_project = !holds_home(context);
  const auto exposed = [&](const fs::path& path) {
    return (has_project && is_within(path, context.directory)) ||
           workers.files.decide(path).access == Access::write;
  };
  return exposed(resolved.path) || std::ranges::any_of(resolved.links, [&](const Link& link) {
           return exposed(link.path.parent_path());
         });
}

void add_user_file(std::vector<fs::path>& files, const LaunchContext& context, const char* name) {
  const fs::path chosen = value_of(context.environment, "XDG_CONFIG_HOME");
  if (chosen.is_absolute()) {
    files.push_back(chosen / name);
  } else if (context.home) {
    files.push_back(*context.home / ".config" / name);
  }
}

}  // namespace

bool is_tainted(const fs::path& path, const Policy& workers, const LaunchContext& context) {
  const ResolvedPath resolved = resolve(context.directory / path);
  return is_exposed(resolved, workers, context) ||
         std::ranges::any_of(workers.files.list(), [&](const FileRule& rule) {
           return rule.access == Access::write && is_within(rule.path, resolved.path);
         });
}

std::vector<fs::path> pip_files(const LaunchContext& context) {
  const std::string named = value_of(context.environment, "PIP_CONFIG_FILE");
  if (named == "/dev/null") return {};
  std::vector<fs::path> files;
  if (!named.empty()) files.push_back(context.directory / named);
  add_user_file(files, context, "pip/pip.conf");
  if (context.home) files.push_back(*context.home / ".pip/pip.conf");
  files.insert(files.end(), {"/etc/pip.conf", "/etc/xdg/pip/pip.conf"});
  return files;
}

std::vector<fs::path> uv_files(const LaunchContext& context) {
  const std::string named = value_of(context.environment, "UV_CONFIG_FILE");
  if (!named.empty()) return {context.directory / named};
  std::vector<fs::path> files;
  add_user_file(files, context, "uv/uv.toml");
  files.insert(files.end(), {"/etc/xdg/uv/uv.toml", "/etc/uv/uv.toml"});
  return files;
}

std::optional<std::string> read_settings_file(const fs::path& path) {
  std::error_code irregular;
  const std::uintmax_t size = fs::file_size(path, irregular);
  if (irregular || size > max_file_bytes) return std::nullopt;
  std::string text(size, '\0');
  if (!std::ifstream(path).read(text.data(), std::ssize(text))) return std::nullopt;
  return text;
}

fs::path UserFiles::locate(const std::string& path) const {
  if (context_.home && path.starts_with("~/")) return *context_.home / path.substr(2);
  return context_.directory / path;
}

bool UserFiles::is_tainted(const std::string& path) const {
  return policy::is_tainted(locate(path), workers_, context_);
}

bool UserFiles::mentions_tainted(const std::string& text) const {
  const auto exposed = [this](const std::string& word) {
    const std::size_t slash = word.starts_with("~/") ? 0 : word.find('/');
    return slash != std::string::npos &&
           is_exposed(resolve(locate(word.substr(slash))), workers_, context_);
  };
  if (text.starts_with('/') && exposed(text)) return true;  // It may hold spaces.
  return std::ranges::any_of(split_at(text, " \t\n,"), [&](const std::string& word) {
    const bool remote = word.find("://") != std::string::npos && word.find("file:") == word.npos;
    return !remote && std::ranges::any_of(split_at(word, ":="), exposed);
  });
}

bool UserFiles::workers_can_read(const std::string& path) const {
  return !workers_.enforced ||
         workers_.files.decide(resolve(locate(path)).path).access != Access::none;
}

std::optional<std::string> UserFiles::read(const std::string& path) const {
  if (is_tainted(path)) return std::nullopt;
  return read_settings_file(locate(path));
}

}  // namespace sandcell::policy
