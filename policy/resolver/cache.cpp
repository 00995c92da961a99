#include <pwd.h>
#include <unistd.h>

#include <algorithm>

#include "policy/named_paths.hpp"
#include "policy/resolver_policy.hpp"

namespace sandcell::policy {
namespace {

namespace fs = std::filesystem;

fs::path home_of(const LaunchContext& context) {
  if (context.home) return *context.home;
  const passwd* account = ::getpwuid(::geteuid());
  return account != nullptr ? account->pw_dir : "/nonexistent";
}

fs::path named_directory(const CacheSettings& settings, const LaunchContext& context) {
  if (settings.kind == CacheSettings::Kind::directory) {
    const std::string& text = settings.directory;
    if (text == "~" || text.starts_with("~/")) return home_of(context).native() + text.substr(1);
    return context.directory / text;
  }
  const fs::path chosen = value_of(context.environment, "XDG_CACHE_HOME");
  return (chosen.is_absolute() ? chosen : home_of(context) / ".cache") / "sandcell";
}

}  // namespace

fs::path cache_directory(const CacheSettings& settings, const LaunchContext& context) {
  const ResolvedPath resolved = resolve(named_directory(settings, context));
  // A link in the project could aim the resolver's writes anywhere. plan_resolver() refuses it.
  const auto planted = std::ranges::find_if(resolved.links, [&](const Link& link) {
    return is_within(link.path, context.directory) && !holds_home(context);
  });
  return planted == resolved.links.end() ? resolved.path : planted->path;
}

}  // namespace sandcell::policy
