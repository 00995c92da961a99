#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "policy/config/sources.hpp"
#include "server/transport/http/options.hpp"

namespace sandcell::server {

// Help, the version or a usage error has been printed.
struct Finished {
  int status;
};

struct Serve {
  std::optional<HttpOptions> http;
  std::optional<std::string> workspace;  // Empty for a temporary one. Adds the per-call tools.
  std::optional<std::string> gateway_version;  // Set on the far side of a placement.
  std::string probe_sandbox;  // There: the workspace, if the settings allow for having no sandbox.
};

struct RunInSandbox {
  std::vector<std::string> command;
};

struct ResolveConfig {
  bool full = false;
  bool json = false;
};

struct DescribeConfig {
  enum class Form { reference, schema };
  Form form = Form::reference;
};

struct InitConfig {
  bool global = false;
  std::optional<std::string> directory;
  bool dry_run = false;
};

struct TrustConfig {
  bool yes = false;
};

struct ConfigureClient {
  enum class Client { claude, codex };
  Client client = Client::claude;
  std::optional<std::string> directory;
  std::optional<std::string> url;
  bool no_approve = false;
  bool remove = false;
  bool dry_run = false;
  std::vector<std::string> serve_arguments;
};

struct Doctor {};

struct Explain {
  enum class Action { read, write, connect };
  Action action = Action::read;
  std::string target;
};

struct ListRecordings {};

struct ExportRecording {
  enum class Format { ipynb, qmd, md };
  std::string id;                // Empty for the latest.
  std::optional<Format> format;  // Left out: as the file's ending says, or else Markdown.
  std::optional<std::string> file;
};

struct ViewRecordings {
  std::string id;          // The one to show first. Empty for the latest.
  std::uint16_t port = 0;  // 0 picks one.
};

struct CommandLine {
  policy::ConfigSources sources;
  std::variant<Finished, Serve, RunInSandbox, ResolveConfig, DescribeConfig, InitConfig,
               TrustConfig, ConfigureClient, Doctor, Explain, ListRecordings, ExportRecording,
               ViewRecordings>
      command;
};

// `arguments` leaves out the program's name.
CommandLine parse_command_line(const std::vector<std::string>& arguments);

}  // namespace sandcell::server
