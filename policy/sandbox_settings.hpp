#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "policy/file_rules.hpp"
#include "policy/network/network_settings.hpp"

namespace sandcell::policy {

enum class Profile { read_only, workspace };
enum class Baseline { host, minimal };
enum class Tempdir { managed, read_write, read_only };
enum class Network { restricted, enabled, proxied };
enum class IfUnavailable { fail, warn };

struct PathSetting {
  std::string path;  // As the user wrote it: may be relative, or start with "~".
  Origin origin;
  bool inherited = false;  // From a client, not from the user.
};

struct Limits {
  std::optional<std::uint64_t> memory;  // In bytes.
  std::optional<std::uint64_t> processes = 1024;
  std::optional<std::chrono::milliseconds> cell_time;
};

struct EnvironmentSettings {
  bool inherit = true;
  std::map<std::string, std::optional<std::string>> variables;  // No value: as at the launch.
};

// What the user asked for, before it meets the file system.
struct SandboxSettings {
  bool enabled = true;
  bool inherit_codex = false;  // Then `profile` is the fallback.
  Profile profile = Profile::read_only;
  std::string profile_source;  // As in Origin.
  Tempdir tempdir = Tempdir::managed;
  Baseline baseline = Baseline::host;
  std::vector<PathSetting> read_only;
  std::vector<PathSetting> read_write;
  std::vector<PathSetting> deny;
  // These three have no key.
  std::vector<PathSetting> temporary_roots;  // Writable, with no metadata to protect.
  std::vector<PathSetting> private_paths;    // Denied, whatever any rule says.
  std::vector<std::string> config_files;     // Protected as metadata is, present or not.

  Network network = Network::restricted;
  std::string network_source;  // Empty if the network was left to its default.
  ProxySettings proxy;         // For Network::proxied.
  UnixSockets unix_sockets;
  std::vector<std::uint16_t> publish_ports;

  std::vector<PathSetting> devices;  // Each a path, or "gpu".
  bool hide_secrets = false;
  Limits limits;
  IfUnavailable if_unavailable = IfUnavailable::fail;
  EnvironmentSettings environment;           // From `environment` and `inherit_environment`.
  bool temporary_working_directory = false;  // As the TOML form has it.
};

}  // namespace sandcell::policy
