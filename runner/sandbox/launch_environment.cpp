#include "runner/sandbox/launch_environment.hpp"

#include <string>

#include "runner/sandbox/network/proxy_environment.hpp"
#include "runner/sandbox/network/trust_bundle.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;
using policy::Environment;
using policy::value_of;

// Clients often start a server with no locale at all, in which R mangles any non-ASCII text.
void default_to_utf8(Environment& environment) {
  if (!value_of(environment, "LC_ALL").empty() || !value_of(environment, "LC_CTYPE").empty())
    return;
  const std::string language = value_of(environment, "LANG");
  if (language.empty() || language == "C" || language == "POSIX") environment["LANG"] = "C.UTF-8";
}

void use_temporary_directory(Environment& environment, const fs::path& directory) {
  environment["TMPDIR"] = directory;
  for (const char* alias : {"TMP", "TEMP"}) {
    if (environment.contains(alias)) environment[alias] = directory;
  }
}

// Moves each cache that could not be written where it is into the session's storage.
void redirect_caches(const policy::Policy& policy, const fs::path& spare,
                     Environment& environment) {
  const auto place = [&](const char* name, const fs::path& usual) {
    const std::string chosen = value_of(environment, name);
    return chosen.empty() ? usual : fs::path(chosen);
  };
  const auto redirect = [&](const char* name, const fs::path& usual, const char* folder) {
    const fs::path current = place(name, usual).lexically_normal();
    if (current.is_absolute() && policy.files.decide(current).access == policy::Access::write) {
      return false;
    }
    environment[name] = spare / folder;
    return true;
  };

  const fs::path home = value_of(environment, "HOME");
  const fs::path cache = place("XDG_CACHE_HOME", home / ".cache");
  const fs::path plots =
      place("MPLCONFIGDIR", place("XDG_CONFIG_HOME", home / ".config") / "matplotlib");
  const bool shows_home = policy.baseline == policy::Baseline::host && home.is_absolute();
  // Downloaded models and plot settings are worth reading where they are.
  if (redirect("XDG_CACHE_HOME", cache, ".cache") && shows_home) {
    environment.try_emplace("HF_HUB_CACHE", place("HF_HOME", cache / "huggingface") / "hub");
  }
  if (redirect("MPLCONFIGDIR", plots, ".cache/matplotlib") && shows_home) {
    environment.try_emplace("MATPLOTLIBRC", plots);
  }
  redirect("NUMBA_CACHE_DIR", {}, ".cache/numba");
}

}  // namespace

Environment launch_environment(const policy::Policy& policy, const StoragePaths& storage) {
  Environment environment = policy.environment;
  default_to_utf8(environment);
  if (!policy.enforced) return environment;

  if (policy.tempdir == policy::Tempdir::managed) {
    use_temporary_directory(environment, storage.temporary);
  }
  if (policy.baseline == policy::Baseline::minimal) environment.try_emplace("HOME", storage.home);
  redirect_caches(policy, storage.home, environment);
  if (has_proxy(policy)) announce_proxy(policy, environment);
  if (needs_trust_bundle(policy)) announce_trust_bundle(storage, environment);
  return environment;
}

}  // namespace sandcell::runner
