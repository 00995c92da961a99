#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "policy/language.hpp"
#include "policy/sandbox_settings.hpp"

namespace sandcell::policy {

enum class Resolution { implicit, explicit_only, fixed, disabled };

struct PackageSettings {
  std::vector<std::string> packages;  // Checked requirements, to prepare before the first cell.
  Resolution resolution = Resolution::explicit_only;
};

struct PythonChoice {
  enum class Kind { existing, active_venv, managed };
  Kind kind = Kind::existing;
  std::string path;     // For `existing`: an executable, a venv or a conda prefix, as written.
  std::string version;  // For `managed`. Empty for any.
  PackageSettings library;
};

struct RSettings {
  std::string executable;  // As written. Empty to search.
  bool vanilla = false;
  PackageSettings library{.resolution = Resolution::implicit};
};

struct CacheSettings {
  enum class Kind { automatic, console, host, directory };
  Kind kind = Kind::automatic;
  std::string directory;  // As written.
};

struct ResolverSettings {
  SandboxSettings sandbox;      // Only what the user wrote: plan_resolver() adds the defaults.
  bool own_filesystem = false;  // Each of these replaces its default.
  bool own_domains = false;
  std::optional<bool> allow_upstream_proxy;  // Left out: where the launch names one.
  std::optional<bool> hide_secrets;          // Left out: as for the workers.
};

struct StartupSettings {
  Language language = Language::python;
  std::string code;
};

struct ParameterSettings {
  bool enabled = true;
  std::optional<std::string> description;
};

struct ToolSettings {
  std::optional<std::string> description;
  std::optional<std::string> instructions;
  std::map<std::string, ParameterSettings> parameters;
};

struct OutputSettings {
  std::size_t max_bytes = 16384;
  std::size_t max_images = 8;
};

struct RecordingSettings {
  bool enabled = true;
  std::chrono::days keep{30};
  std::uint64_t max_bytes = std::uint64_t{1} << 30U;  // Of all recordings together.
};

struct Placement {
  std::string name;
  std::vector<std::string> launcher;  // Empty for this machine.
  std::string command = "sandcell";
};

struct ServerSettings {
  std::size_t max_sessions = 64;
  std::optional<std::size_t> max_sessions_per_token;
  std::chrono::milliseconds idle_time = std::chrono::minutes(60);
  bool workspace_per_token = false;
  std::vector<std::string> allowed_origins;
  std::vector<std::string> allowed_hosts;
};

struct PythonFunction {
  std::string module;
  std::string name;
};

struct CustomTool {
  std::string name;
  std::string source;  // As in Origin.
  std::string description;
  std::string input_schema = "{}";       // JSON.
  std::optional<PythonFunction> python;  // Exactly one of these two is set.
  std::vector<std::string> command;
  SandboxSettings sandbox;  // Its own, before the operator's restrictions are added.

  // These two have no key.
  std::vector<std::string> code;  // The files in the workspace that it runs, as found at launch.
  std::map<std::string, std::string> secrets;  // The variables that its credentials name.
};

// Everything that the user can set, checked and typed.
struct Settings {
  std::vector<Language> languages{all_languages.begin(), all_languages.end()};
  std::vector<PythonChoice> python;  // The first that is available. Empty to search.
  RSettings r;
  std::optional<StartupSettings> startup;
  ToolSettings tool;
  SandboxSettings sandbox;
  CacheSettings cache;
  ResolverSettings resolver;
  OutputSettings output;
  bool checkpoints = true;
  RecordingSettings recording;
  ServerSettings server;
  std::vector<CustomTool> custom_tools;
  std::vector<Placement> placements;  // The first is the default.
};

}  // namespace sandcell::policy
