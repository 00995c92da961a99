#include <stdexcept>

#include "policy/secrets.hpp"
#include "server/cli/clients/client.hpp"

namespace sandcell::server::clients {
namespace {

constexpr int startup_seconds = 60;

// Codex gives a server about ten variables. These choose interpreters, libraries and our own files.
std::vector<std::string> forwarded_variables() {
  return {"VIRTUAL_ENV",    "CONDA_PREFIX",    "PYENV_VERSION",  "PYTHONPATH",
          "PYTHONUSERBASE", "R_HOME",          "R_LIBS",         "R_LIBS_USER",
          "R_LIBS_SITE",    "R_PROFILE_USER",  "R_ENVIRON_USER", "LD_LIBRARY_PATH",
          "JAVA_HOME",      "SSL_CERT_FILE",   "SANDCELL_HOME",  "MCP_CONSOLE_HOME",
          "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME",  "XDG_STATE_HOME",
          "XDG_RUNTIME_DIR"};
}

Location servers(const Scope& scope) {
  return scope.project ? scope.in_project(".codex/config.toml")
                       : scope.of_user("CODEX_HOME", ".codex", "config.toml");
}

void set_transport(ClientFile& file, const Local& server) {
  file.set(codex().field("command"), server.command);
  file.set(codex().field("args"), server.arguments);
  file.add_to_list(codex().field("env_vars"), forwarded_variables());
  file.add_to_list(codex().field("env_vars"), policy::variables_that_move_credentials());
  for (const char* key :
       {"url", "bearer_token_env_var", "http_headers", "env_http_headers", "http_headers_helper"}) {
    file.erase(codex().field(key));
  }
}

void set_transport(ClientFile& file, const Remote& server) {
  if (server.legacy_sse) {
    throw std::runtime_error("Codex does not speak HTTP+SSE. Give the URL that ends in /mcp");
  }
  // Headers that were meant for one server must not go to another.
  if (file.get(codex().field("url")) != server.url) {
    for (const char* key : {"http_headers", "env_http_headers"}) file.erase(codex().field(key));
  }
  file.set(codex().field("url"), server.url);
  file.set(codex().field("bearer_token_env_var"), token_variable);
  for (const char* key :
       {"command", "args", "env", "env_vars", "cwd", "bearer_token", "http_headers_helper"}) {
    file.erase(codex().field(key));
  }
}

// Codex merges a project's entry into the user's, and does not start if that gives it both a
// command and a URL.
void check_against_users_entry(const Scope& scope, const ClientFile& file, const Entry& entry) {
  const ClientFile users(servers({scope.context}));
  const std::string other = std::holds_alternative<Remote>(entry.server) ? "command" : "url";
  if (users.path() == file.path() || users.get(codex().field(other.c_str())).is_null()) return;
  throw std::runtime_error(users.path().string() + " gives sandcell a `" + other +
                           "`, which Codex would merge with this project's entry and then refuse. "
                           "First run: sandcell configure-client codex --remove");
}

void set_approval(ClientFile& file, const Scope& scope, bool approve) {
  const KeyPath mode = codex().field("default_tools_approval_mode");
  if (approve) {
    file.set(mode, "approve");
  } else if (scope.project && ClientFile(servers({scope.context})).get(mode) == "approve") {
    file.set(mode, "prompt");  // Codex merges a project's entry into the user's.
  } else if (file.get(mode) == "approve") {
    file.erase(mode);
  }
}

std::vector<ClientFile> install(const Scope& scope, const Entry& entry) {
  ClientFile file(servers(scope));
  if (scope.project) check_against_users_entry(scope, file, entry);
  std::visit([&](const auto& server) { set_transport(file, server); }, entry.server);
  file.set_at_least(codex().field("startup_timeout_sec"), startup_seconds);
  file.set_at_least(codex().field("tool_timeout_sec"), call_seconds);
  set_approval(file, scope, entry.approve);
  return {std::move(file)};
}

std::vector<ClientFile> uninstall(const Scope& scope) {
  ClientFile file(servers(scope));
  file.erase(codex().entry_key);
  return {std::move(file)};
}

}  // namespace

const Client& codex() {
  static const Client client{
      .name = "codex",
      .title = "Codex",
      .entry_key = {"mcp_servers", "sandcell"},
      .default_settings = {"sandbox.profile=inherit_codex"},
      .project_note = "Codex reads this file once you have told it to trust the project.",
      .servers = servers,
      .install = install,
      .uninstall = uninstall,
  };
  return client;
}

}  // namespace sandcell::server::clients
