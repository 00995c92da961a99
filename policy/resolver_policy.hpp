#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "policy/launch_context.hpp"
#include "policy/policy.hpp"
#include "policy/settings.hpp"

namespace sandcell::policy {

// Where prepared packages are kept. Absolute; it need not exist.
std::filesystem::path cache_directory(const CacheSettings& settings, const LaunchContext& context);

// Whether a session's code, or the clone that it works in, could have chosen what `path` holds:
// it, or a link on the way, is in the workspace or writable. The resolver uses nothing of the kind.
bool is_tainted(const std::filesystem::path& path, const Policy& workers,
                const LaunchContext& context);

// How one session's packages are prepared.
struct ResolverPlan {
  // For make_policy(), with the launch's own context. Its environment is complete: tainted paths
  // are gone from it, and it names the caches of uv and pip. It is off if the workers' sandbox is.
  SandboxSettings sandbox;
  std::vector<std::filesystem::path> caches;  // To create before make_policy().
  std::vector<std::string> r_repositories;    // The user's. Empty if they name none.
  std::vector<std::filesystem::path> r_libraries;
  std::vector<std::string> secrets;  // Passwords of indexes and proxies, for redact().
};

// `cache` is cache_directory(), or a token's directory beneath it. Reads the user's pip, uv and R
// settings as text, so call it when a preparation begins, not at start-up. Throws
// std::runtime_error for a cache or a uv.toml that is not safe to use.
ResolverPlan plan_resolver(const Settings& settings, const LaunchContext& context,
                           const Policy& workers, const std::filesystem::path& cache);

// A part of the resolver's log, with `secrets` and the user part of every URL starred out.
std::string redact(std::string text, const std::vector<std::string>& secrets);

}  // namespace sandcell::policy
