#pragma once

#include <filesystem>
#include <string>

#include "policy/policy.hpp"

namespace sandcell::runner {

// One tenant's part of the cache directory.
class PackageCache {
 public:
  // `directory` is policy::cache_directory(). `token` is the name of an HTTP token, or empty for
  // the user.
  PackageCache(const std::filesystem::path& directory, const std::string& token);

  // Where the resolver, and so every install hook, writes.
  std::filesystem::path packages() const { return own_ / "packages"; }
  // Where only the server writes.
  std::filesystem::path index() const { return own_ / "index"; }

  // Throws std::runtime_error, with the fix.
  void create() const;

  // Lets evaluated code read this part, even where the policy hides what lies around it.
  void show(policy::Policy& policy) const;

  // Lets evaluated code write no part, and see no other token's.
  void guard_from_code(policy::Policy& policy) const;

  // The same for the resolver, which may write packages() if its settings say so.
  void guard_from_resolver(policy::Policy& policy) const;

 private:
  void limit(policy::Policy& policy, policy::Access to_packages) const;

  std::filesystem::path users_;
  std::filesystem::path tokens_;
  std::filesystem::path own_;  // `users_`, or beneath `tokens_`.
};

}  // namespace sandcell::runner
