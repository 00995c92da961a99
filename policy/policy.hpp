#pragma once

#include <filesystem>
#include <vector>

#include "policy/file_rules.hpp"
#include "policy/launch_context.hpp"
#include "policy/paths.hpp"
#include "policy/sandbox_settings.hpp"

namespace sandcell::policy {

// What one sandbox may do. Built once by make_policy(), then shared as const.
struct Policy {
  bool enforced = true;  // False when the sandbox is off.
  std::filesystem::path working_directory;
  Baseline baseline = Baseline::host;
  FileRules files;
  std::vector<Link> links;  // That the rules were named through. They must stay as they are.
  Tempdir tempdir = Tempdir::managed;
  bool temporary_working_directory = false;  // Code starts in its TMPDIR instead.
  Network network = Network::restricted;
  std::string network_source;  // As in Origin.
  ProxySettings proxy;         // The paths of credential files are absolute.
  UnixSockets unix_sockets;    // Absolute, as they were named.
  std::vector<std::uint16_t> publish_ports;
  std::vector<std::filesystem::path> devices;  // Nodes of the host, beyond the harmless ones.
  Limits limits;
  std::vector<std::string> hidden_variables;  // Left out of the environment by hide_secrets.
  Environment environment;  // Of the sandboxed code, before the launch adds TMPDIR and the like.
};

}  // namespace sandcell::policy
