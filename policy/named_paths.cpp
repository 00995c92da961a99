#include "policy/named_paths.hpp"

#include <optional>
#include <stdexcept>

#include "policy/environment.hpp"

namespace sandcell::policy {
namespace {

bool starts_at_home(const std::string& path) { return path == "~" || path.starts_with("~/"); }

// Why the launch directory must not become writable merely by being the launch directory.
std::optional<std::string> why_too_broad(const LaunchContext& context) {
  if (!context.home) return "HOME is not set, so it may be your home directory";
  if (holds_home(context)) return "it holds your whole home directory";
  return std::nullopt;
}

void add_temporary_directories(const SandboxSettings& settings, const LaunchContext& context,
                               std::vector<NamedPath>& writes) {
  const Environment variables = make_environment(settings, context.environment).variables;
  for (const std::string& path : {std::string("/tmp"), value_of(variables, "TMPDIR"),
                                  value_of(variables, "TEMP"), value_of(variables, "TMP")}) {
    if (path.empty()) continue;
    writes.push_back(
        {{path, {"sandbox.tempdir", ""}}, resolve(context.directory / path), Rank::built_in});
  }
}

}  // namespace

bool holds_home(const LaunchContext& context) {
  if (!context.home) return context.directory == "/";
  return is_within(resolve(*context.home).path, context.directory) ||
         is_within(context.home->lexically_normal(), context.directory);
}

std::string expand_home(const PathSetting& setting, const LaunchContext& context) {
  if (!starts_at_home(setting.path)) return setting.path;
  if (!context.home) {
    throw std::runtime_error(describe(setting) + " needs HOME to be set to an absolute path.");
  }
  return context.home->native() + setting.path.substr(1);
}

NamedPath locate(const PathSetting& setting, const LaunchContext& context) {
  const std::string& text = setting.path;
  if (text.empty() || text.find('\0') != std::string::npos) {
    throw std::runtime_error(describe(setting) + " is not a path. Use \".\" for this directory.");
  }
  return {setting, resolve(context.directory / expand_home(setting, context))};
}

std::vector<NamedPath> requested_writes(const SandboxSettings& settings,
                                        const LaunchContext& context,
                                        std::vector<std::string>& warnings) {
  std::vector<NamedPath> writes;
  const bool workspace = settings.profile == Profile::workspace;
  if (workspace) {
    if (const auto reason = why_too_broad(context)) {
      warnings.push_back("sandbox.profile: " + context.directory.string() + " stays read-only: " +
                         *reason + ". Start in a project directory, or use --writable-root.");
    } else {
      writes.push_back(locate({".", {"sandbox.profile", settings.profile_source}}, context));
    }
  }
  for (const PathSetting& setting : settings.read_write) {
    if (workspace && !context.home && !setting.path.starts_with('/')) {
      warnings.push_back(skipped(setting, "HOME is not set. Give an absolute path"));
    } else {
      writes.push_back(locate(setting, context));
    }
  }
  for (const PathSetting& setting : settings.temporary_roots) {
    writes.push_back({setting, resolve(setting.path), Rank::built_in});
  }
  if (settings.tempdir == Tempdir::read_write) add_temporary_directories(settings, context, writes);
  return writes;
}

std::string describe(const PathSetting& setting) {
  const Origin& origin = setting.origin;
  return (origin.source.empty() ? origin.setting : origin.source) + ": \"" + setting.path + "\"";
}

std::string skipped(const PathSetting& setting, const std::string& reason) {
  return describe(setting) + " is skipped: " + reason + ".";
}

}  // namespace sandcell::policy
