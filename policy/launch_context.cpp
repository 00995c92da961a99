#include "policy/launch_context.hpp"

#include <unistd.h>

#include <string_view>

#include "policy/paths.hpp"

namespace sandcell::policy {

LaunchContext LaunchContext::capture() {
  LaunchContext context;
  context.directory = std::filesystem::current_path();
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string_view::npos) continue;
    context.environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  const std::string home = value_of(context.environment, "HOME");
  if (home.starts_with('/')) context.home = home;
  return context;
}

std::filesystem::path LaunchContext::state_directory() const {
  const std::filesystem::path chosen = value_of(environment, "XDG_STATE_HOME");
  if (chosen.is_absolute()) return chosen / "sandcell";
  return home ? *home / ".local/state/sandcell" : private_root() / "state";
}

std::filesystem::path LaunchContext::private_root() {
  // On disk, unlike /tmp on many systems. The last name is not resolved: it must not be a link.
  return resolve("/var/tmp").path / ("sandcell-" + std::to_string(::geteuid()));
}

std::string value_of(const Environment& environment, const std::string& name) {
  const auto found = environment.find(name);
  return found == environment.end() ? "" : found->second;
}

}  // namespace sandcell::policy
