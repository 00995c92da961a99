#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "policy/launch_context.hpp"
#include "server/cli/clients/client_file.hpp"

namespace sandcell::server::clients {

// The client's limit on a call. It is generous, since the model chooses the wait with timeout_ms.
inline constexpr int call_seconds = 3600;

// Where a client finds the token of a remote server. The token itself is never written.
inline constexpr const char* token_variable = "SANDCELL_TOKEN";

// Whose files: the user's, or those of one project.
struct Scope {
  policy::LaunchContext context;
  std::optional<std::filesystem::path> project;  // Absolute, without links.

  Location in_project(const char* name) const { return {project.value_or("") / name, project}; }

  // In the directory that the variable names, or else in `fallback` under the home directory.
  Location of_user(const std::string& variable, const char* fallback, const char* name) const;
};

// A server that the client starts.
struct Local {
  std::string command;
  std::vector<std::string> arguments;
};

// A server that the client reaches over HTTP.
struct Remote {
  std::string url;
  bool legacy_sse = false;  // HTTP+SSE, and not Streamable HTTP.
};

struct Entry {
  std::variant<Local, Remote> server;
  bool approve = false;  // Whether `send` may run without a question.
};

// An entry, and what the user should know about it.
struct ProposedEntry {
  Entry entry;
  std::vector<std::string> notes;
};

const char* describe_approval(bool approve);

// What differs between the clients. `install` and `uninstall` edit files without saving them, and
// return the one at `servers` first.
struct Client {
  const char* name;
  const char* title;
  KeyPath entry_key;
  std::vector<std::string> default_settings;  // As KEY=VALUE, beyond those of every client.
  const char* project_note;                   // What else a project's entry needs to take effect.
  Location (*servers)(const Scope& scope);
  std::vector<ClientFile> (*install)(const Scope& scope, const Entry& entry);
  std::vector<ClientFile> (*uninstall)(const Scope& scope);

  KeyPath field(const char* key) const;
  KeyPath field(const char* table, const char* key) const;
};

const Client& claude();
const Client& codex();

}  // namespace sandcell::server::clients
