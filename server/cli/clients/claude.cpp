#include "server/cli/clients/client.hpp"

namespace sandcell::server::clients {
namespace {

constexpr const char* tool = "mcp__sandcell__send";

enum class Rule { none, allow, ask };

Location servers(const Scope& scope) {
  return scope.project ? scope.in_project(".mcp.json")
                       : scope.of_user("CLAUDE_CONFIG_DIR", "", ".claude.json");
}

// Consent is personal, so in a project it goes in the file that is not shared.
Location settings(const Scope& scope) {
  return scope.project ? scope.in_project(".claude/settings.local.json")
                       : scope.of_user("CLAUDE_CONFIG_DIR", ".claude", "settings.json");
}

ClientFile with_rule(const Scope& scope, Rule rule) {
  ClientFile file(settings(scope));
  const auto list = [&](const KeyPath& key, const std::string& element, bool listed) {
    listed ? file.add_to_list(key, {element}) : file.remove_from_list(key, element);
  };
  list({"permissions", "allow"}, tool, rule == Rule::allow);
  if (scope.project) {
    list({"permissions", "ask"}, tool, rule == Rule::ask);
    list({"enabledMcpjsonServers"}, "sandcell", rule == Rule::allow);
  }
  if (!file.changes().empty() && file.get({"permissions"}).empty()) file.erase({"permissions"});
  return file;
}

Rule rule_for(const Scope& scope, const Entry& entry) {
  if (entry.approve) return Rule::allow;
  // The user's approval goes by name, so it would cover a project's entry without a sandbox too.
  return scope.project ? Rule::ask : Rule::none;
}

void set_transport(ClientFile& file, const Local& server) {
  file.set(claude().field("type"), "stdio");
  file.set(claude().field("command"), server.command);
  file.set(claude().field("args"), server.arguments);
  for (const char* key : {"url", "headers", "headersHelper", "oauth"})
    file.erase(claude().field(key));
}

void set_transport(ClientFile& file, const Remote& server) {
  // Headers that were meant for one server must not go to another.
  if (file.get(claude().field("url")) != server.url) file.erase(claude().field("headers"));
  file.set(claude().field("type"), server.legacy_sse ? "sse" : "http");
  file.set(claude().field("url"), server.url);
  file.set(claude().field("headers", "Authorization"),
           std::string("Bearer ${") + token_variable + "}");
  for (const char* key : {"command", "args", "env", "cwd", "headersHelper", "oauth"}) {
    file.erase(claude().field(key));
  }
}

std::vector<ClientFile> install(const Scope& scope, const Entry& entry) {
  ClientFile file(servers(scope));
  std::visit([&](const auto& server) { set_transport(file, server); }, entry.server);
  file.set_at_least(claude().field("timeout"), call_seconds * 1000);
  file.set(claude().field("alwaysLoad"), true);  // Or the model has to search for the tool.
  return {std::move(file), with_rule(scope, rule_for(scope, entry))};
}

std::vector<ClientFile> uninstall(const Scope& scope) {
  ClientFile file(servers(scope));
  file.erase(claude().entry_key);
  return {std::move(file), with_rule(scope, Rule::none)};
}

}  // namespace

const Client& claude() {
  static const Client client{
      .name = "claude",
      .title = "Claude Code",
      .entry_key = {"mcpServers", "sandcell"},
      .project_note = "Keep .claude/settings.local.json out of version control.",
      .servers = servers,
      .install = install,
      .uninstall = uninstall,
  };
  return client;
}

}  // namespace sandcell::server::clients
