#include "runner/packages/package_cache.hpp"

#include <algorithm>
#include <stdexcept>

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;
using policy::Access;

policy::FileRule rule(const fs::path& path, Access access) {
  return {path, access, {"the package cache", ""}};
}

bool can_write_within(const policy::FileRules& files, const fs::path& directory) {
  return files.decide(directory).access == Access::write ||
         std::ranges::any_of(files.list(), [&](const policy::FileRule& other) {
           return other.access == Access::write && policy::is_within(other.path, directory);
         });
}

// Private, since packages may come from a private index. A clone may have brought a link.
std::error_code make_directory(const fs::path& path) {
  if (!policy::resolve(path).links.empty()) {
    return std::make_error_code(std::errc::too_many_symbolic_link_levels);
  }
  std::error_code error;
  if (fs::create_directories(path, error)) fs::permissions(path, fs::perms::owner_all, error);
  return error;
}

}  // namespace

PackageCache::PackageCache(const fs::path& directory, const std::string& token)
    : users_(directory / "user"),
      tokens_(directory / "tokens"),
      own_(token.empty() ? users_ : tokens_ / token) {}

void PackageCache::create() const {
  for (const fs::path& path : {own_, packages(), index()}) {
    if (const std::error_code error = make_directory(path)) {
      throw std::runtime_error("cannot make the package cache " + path.string() + ": " +
                               error.message() + ". Ask the user to set `cache`");
    }
  }
}

// A mount needs its directory before the sandbox starts. If that cannot be made, the first
// preparation says so.
void PackageCache::show(policy::Policy& policy) const {
  const policy::FileRule& around = policy.files.decide(own_);
  if (!policy.enforced || around.access != Access::none || around.rank == policy::Rank::mandatory) {
    return;
  }
  make_directory(own_);
  policy.files.add(rule(own_, Access::read));
}

void PackageCache::guard_from_code(policy::Policy& policy) const {
  if (!policy.enforced) return;
  if (own_ != users_) make_directory(own_);
  limit(policy, Access::read);
}

void PackageCache::guard_from_resolver(policy::Policy& policy) const {
  if (policy.enforced) limit(policy, Access::write);
}

// Adds no rule that would change nothing: each costs a mount, and shows in the policy's summary.
void PackageCache::limit(policy::Policy& policy, Access to_packages) const {
  policy::FileRules ceiling({"/", Access::write, {}, policy::Rank::built_in});
  for (const fs::path& part : {users_, tokens_}) {
    std::error_code absent;
    if (part != own_ && (own_ != users_ || fs::exists(part, absent))) {
      ceiling.add(rule(part, Access::none));
      ceiling.add(rule(own_, Access::read));
    } else if (can_write_within(policy.files, part)) {
      ceiling.add(rule(part, Access::read));
    }
  }
  if (to_packages == Access::write) ceiling.add(rule(packages(), Access::write));
  if (ceiling.list().size() > 1) policy.files = policy::intersect(policy.files, ceiling);
}

}  // namespace sandcell::runner
