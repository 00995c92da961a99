#include "runner/sandbox/limits/delegation.hpp"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "policy/paths.hpp"
#include "runner/sandbox/limits/kernel_text.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;

bool watchdog_forced() {
  const char* setting = std::getenv("SANDCELL_LIMITS");
  if (setting == nullptr || *setting == '\0') return false;
  if (std::string_view(setting) == "watchdog") return true;
  throw std::runtime_error("SANDCELL_LIMITS must be \"watchdog\", or unset");
}

bool lists(std::string_view list, char separator, std::string_view word) {
  const auto words = split(list.substr(0, list.find('\n')), separator);
  return std::ranges::find(words, word) != words.end();
}

// Lines are "number:controllers:path". Version 2's has no controllers.
fs::path own_cgroup(int version, std::string_view controller) {
  const std::string text = kernel_text("/proc/self/cgroup");
  for (std::string_view line : split(text, '\n')) {
    line.remove_prefix(line.find(':') + 1);
    const auto controllers = line.substr(0, line.find(':'));
    if (version == 2 ? controllers.empty() : lists(controllers, ',', controller)) {
      return line.substr(controllers.size() + 1);
    }
  }
  return {};
}

// Lines are "id parent device root mount-point ... - type source options".
std::optional<Delegation> locate(int version, std::string_view controller) {
  const fs::path own = own_cgroup(version, controller);
  if (own.empty() || own.native().starts_with("/..")) return std::nullopt;
  const std::string text = kernel_text("/proc/self/mountinfo");
  for (const std::string_view line : split(text, '\n')) {
    const auto fields = split(line, ' ');
    if (fields.size() < 10) continue;
    const auto type = fields[fields.size() - 3];
    const bool serves = version == 2 ? type == "cgroup2"
                                     : type == "cgroup" && lists(fields.back(), ',', controller);
    if (!serves || !policy::is_within(own, fields[3])) continue;
    const fs::path mount = fields[4];
    return Delegation{version, mount,
                      own == fields[3] ? mount : mount / own.lexically_relative(fields[3])};
  }
  return std::nullopt;
}

// In version 2, a cgroup that hands controllers down may hold no process. So where systemd has
// given this process a cgroup to itself, it steps into a leaf.
void take_up_delegation(const fs::path& directory) {
  const bool marked = getxattr(directory.c_str(), "user.delegate", nullptr, 0) > 0 ||
                      getxattr(directory.c_str(), "trusted.delegate", nullptr, 0) > 0;
  if (!marked || kernel_text(directory / "cgroup.procs") != std::to_string(getpid()) + "\n") return;
  mkdir((directory / "server").c_str(), 0755);
  if (!tell_kernel(directory / "server/cgroup.procs", "0")) return;
  for (const char* change : {"+memory", "+pids"}) {
    tell_kernel(directory / "cgroup.subtree_control", change);
  }
}

std::optional<Delegation> unified_hierarchy() {
  auto found = locate(2, "");
  if (found) take_up_delegation(found->directory);
  return found;
}

bool is_ours(const Delegation& place) {
  return access(place.directory.c_str(), W_OK) == 0 &&
         access((place.directory / "cgroup.procs").c_str(), W_OK) == 0;
}

std::optional<Delegation> find_delegation(std::string_view controller) {
  if (watchdog_forced()) return std::nullopt;
  if (auto old = locate(1, controller)) return is_ours(*old) ? old : std::nullopt;
  static const auto unified = unified_hierarchy();
  const bool usable =
      unified && is_ours(*unified) &&
      lists(kernel_text(unified->directory / "cgroup.subtree_control"), ' ', controller);
  return usable ? unified : std::nullopt;
}

}  // namespace

const std::optional<Delegation>& delegation_for(Limit limit) {
  if (limit == Limit::memory) {
    static const auto memory = find_delegation("memory");
    return memory;
  }
  static const auto processes = find_delegation("pids");
  return processes;
}

}  // namespace sandcell::runner
