#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <set>
#include <stdexcept>
#include <string>

#include "policy/launch_context.hpp"
#include "policy/sandbox_settings.hpp"

// Codex sends its own permissions with each call. This turns them into ours.
namespace sandcell::policy {

// Holds only what decides access, so that two calls with the same permissions compare equal.
struct CodexPermissions {
  bool full_access = false;
  bool network = false;
  std::set<std::filesystem::path> read;
  std::set<std::filesystem::path> write;
  std::set<std::filesystem::path> temporary;  // Writable, with no metadata to protect.
  std::set<std::filesystem::path> deny;

  bool operator==(const CodexPermissions&) const = default;
};

class UnusableMetadata : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

// All or nothing, since leaving out one denial would widen access. Throws UnusableMetadata.
CodexPermissions parse_codex_state(const nlohmann::json& state, const LaunchContext& context);

// The settings with Codex's permissions in place of the profile. What the user set stays on top.
SandboxSettings with_codex_base(SandboxSettings settings, const CodexPermissions& codex);

}  // namespace sandcell::policy
