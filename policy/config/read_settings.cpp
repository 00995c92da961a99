#include "policy/config/read_settings.hpp"

#include <algorithm>
#include <cmath>

#include "policy/config/emit.hpp"
#include "policy/config/section.hpp"
#include "policy/config/wording.hpp"

namespace sandcell::policy {
namespace {

using Kind = Node::Kind;

std::vector<HostRule> host_rules(const Section& list) {
  std::vector<HostRule> rules;
  for (const Node& item : list.children()) {
    rules.push_back({HostPattern(item.text), list.item(item).origin()});
  }
  return rules;
}

HttpRule http_rule(const Section& from) {
  HttpRule rule{.host = HostPattern(from["host"].text()), .origin = from.origin()};
  for (const Node& method : from["methods"].children()) {
    rule.methods.push_back(upper_case(method.text));
  }
  if (from["path"]) rule.path = parse_path_pattern(from["path"].text());
  return rule;
}

CredentialSetting credential(const Section& from) {
  CredentialSetting setting{HostPattern(from["host"].text()),
                            from["header"] ? from["header"].text() : "Authorization",
                            from["prefix"].text(),
                            from["env"].text(),
                            from["file"].text(),
                            from.origin()};
  if (from["port"].is(Kind::number))
    setting.port = static_cast<std::uint16_t>(from["port"].number());
  return setting;
}

void read_proxy(const Section& from, ProxySettings& proxy) {
  from["mode"].read(proxy.mode, {{"limited", ProxyMode::limited}});
  from["socks5"].read(proxy.socks5, {{"disabled", Socks5::disabled}, {"tcp_udp", Socks5::tcp_udp}});
  if (proxy.mode == ProxyMode::limited) proxy.socks5 = Socks5::disabled;
  from["allow_upstream_proxy"].read(proxy.allow_upstream_proxy);
  proxy.allow = host_rules(from["domains"]["allow"]);
  proxy.deny = host_rules(from["domains"]["deny"]);
  const Section rules = from["http_rules"];
  for (const Node& item : rules.children()) proxy.http_rules.push_back(http_rule(rules.item(item)));
  const Section secrets = from["credentials"];
  for (const Node& item : secrets.children()) {
    proxy.credentials.push_back(credential(secrets.item(item)));
  }
}

void read_network(const Section& from, SandboxSettings& sandbox) {
  sandbox.network_source = from.origin().source;
  from.read(sandbox.network, {{"enabled", Network::enabled}});
  if (!from.is(Kind::mapping)) return;
  sandbox.network = Network::proxied;
  read_proxy(from["proxy"], sandbox.proxy);
  from["allow_local_binding"].read(sandbox.proxy.allow_local_binding);
  const Section sockets = from["sockets"]["unix_sockets"];
  sandbox.unix_sockets.all = sockets.text() == "dangerously_allow_all";
  for (const Node& item : sockets.children()) sandbox.unix_sockets.paths.push_back(item.text);
}

void read_profile(const Section& from, SandboxSettings& sandbox) {
  sandbox.profile_source = from.origin().source;
  sandbox.inherit_codex = from.is(Kind::mapping) || from.text() == "inherit_codex";
  const Section base = sandbox.inherit_codex ? from["inherit_codex"]["fallback"] : from;
  base.read(sandbox.profile, {{"workspace", Profile::workspace}});
}

std::vector<PathSetting> paths(const Section& list) {
  std::vector<PathSetting> settings;
  for (const Node& item : list.children())
    settings.push_back({item.text, list.item(item).origin()});
  return settings;
}

void read_limits(const Section& from, Limits& limits) {
  if (from["memory"].is(Kind::null)) limits.memory.reset();
  if (from["cell_seconds"].is(Kind::null)) limits.cell_time.reset();
  if (from["memory"].is(Kind::text)) limits.memory = parse_size(from["memory"].text());
  const Section processes = from["processes"];
  if (processes.is(Kind::null)) limits.processes.reset();
  if (processes.is(Kind::number)) limits.processes = static_cast<std::uint64_t>(processes.number());
  if (const Section seconds = from["cell_seconds"]; seconds.is(Kind::number)) {
    limits.cell_time = std::chrono::milliseconds(std::llround(seconds.number() * 1000));
  }
}

void read_sandbox(const Section& from, SandboxSettings& sandbox) {
  read_profile(from["profile"], sandbox);
  from["tempdir"].read(sandbox.tempdir,
                       {{"read_write", Tempdir::read_write}, {"read_only", Tempdir::read_only}});
  from["temporary_working_directory"].read(sandbox.temporary_working_directory);
  const Section files = from["filesystem"];
  sandbox.read_only = paths(files["read_only"]);
  sandbox.read_write = paths(files["read_write"]);
  sandbox.deny = paths(files["deny"]);
  files["baseline"].read(sandbox.baseline,
                         {{"host", Baseline::host}, {"minimal", Baseline::minimal}});
  read_network(from["network"], sandbox);
  for (const Node& item : from["publish_ports"].children()) {
    const auto port = static_cast<std::uint16_t>(from.item(item).number());
    if (std::ranges::count(sandbox.publish_ports, port) == 0) sandbox.publish_ports.push_back(port);
  }
  sandbox.devices = paths(from["devices"]);
  from["hide_secrets"].read(sandbox.hide_secrets);
  read_limits(from["limits"], sandbox.limits);
  from["if_unavailable"].read(sandbox.if_unavailable, {{"warn", IfUnavailable::warn}});
}

void read_environment(const Section& root, EnvironmentSettings& environment) {
  root["inherit_environment"].read(environment.inherit);
  for (const Node& entry : root["environment"].children()) {
    root.item(entry).read(environment.variables[entry.key]);
  }
}

void read_languages(const Section& list, std::vector<Language>& languages) {
  if (!list) return;
  std::erase_if(languages, [&](Language language) {
    return std::ranges::count(list.children(), key_of(language), &Node::text) == 0;
  });
}

std::vector<std::string> texts(const Section& list) {
  std::vector<std::string> items;
  for (const Node& item : list.children()) items.push_back(item.text);
  return items;
}

void read_library(const Section& from, PackageSettings& library) {
  library.packages = texts(from["packages"]);
  from["resolution"].read(library.resolution, {{"implicit", Resolution::implicit},
                                               {"explicit", Resolution::explicit_only},
                                               {"fixed", Resolution::fixed},
                                               {"disabled", Resolution::disabled}});
}

PythonChoice python_choice(const Section& from) {
  using enum PythonChoice::Kind;
  if (from.is(Kind::text)) return {active_venv};
  if (from["existing"]) return {existing, from["existing"].text()};
  const Section options = from["managed"] ? from["managed"] : from;
  PythonChoice choice{.kind = managed, .version = options["version"].text()};
  read_library(options, choice.library);
  return choice;
}

std::vector<PythonChoice> python_choices(const Section& from) {
  if (from.is(Kind::text)) return {{PythonChoice::Kind::existing, from.text()}};
  if (from.children().empty()) return {};
  if (!from["first_available"]) return {python_choice(from)};
  std::vector<PythonChoice> choices;
  for (const Node& item : from["first_available"].children()) {
    choices.push_back(python_choice(from.item(item)));
  }
  return choices;
}

void read_r(const Section& from, RSettings& r) {
  (from.is(Kind::text) ? from : from["executable"]).read(r.executable);
  from["vanilla"].read(r.vanilla);
  read_library(from, r.library);
}

StartupSettings startup(const Section& from) {
  StartupSettings settings{.code = from["code"].text()};
  from["language"].read(settings.language, {{"r", Language::r}, {"sql", Language::sql}});
  return settings;
}

CacheSettings cache(const Section& from) {
  using enum CacheSettings::Kind;
  if (!from) return {};
  CacheSettings settings{directory, from.text()};
  from.read(settings.kind, {{"automatic", automatic}, {"console", console}, {"host", host}});
  return settings;
}

void read_resolver(const Section& from, ResolverSettings& resolver) {
  const Section sandbox = from["sandbox"];
  const Section proxy = sandbox["network"]["proxy"];
  resolver.sandbox.proxy.allow_local_binding = true;
  read_sandbox(sandbox, resolver.sandbox);
  read_environment(from, resolver.sandbox.environment);
  resolver.own_filesystem = sandbox["filesystem"].is(Kind::mapping);
  resolver.own_domains = proxy["domains"].is(Kind::mapping);
  if (sandbox["hide_secrets"]) resolver.hide_secrets = resolver.sandbox.hide_secrets;
  if (proxy["allow_upstream_proxy"]) {
    resolver.allow_upstream_proxy = resolver.sandbox.proxy.allow_upstream_proxy;
  }
}

void read_tool(const Section& from, ToolSettings& tool) {
  from["description"].read(tool.description);
  from["instructions"].read(tool.instructions);
  for (const Node& entry : from["parameters"].children()) {
    ParameterSettings& parameter = tool.parameters[entry.key];
    from.item(entry)["enabled"].read(parameter.enabled);
    from.item(entry)["description"].read(parameter.description);
  }
}

void read_recording(const Section& from, RecordingSettings& recording) {
  from["enabled"].read(recording.enabled);
  if (const Section days = from["keep_days"]; days.is(Kind::number)) {
    recording.keep = std::chrono::days(std::llround(days.number()));
  }
  if (const Section size = from["max_size"]; size.is(Kind::text)) {
    recording.max_bytes = parse_size(size.text());
  }
}

void read_server(const Section& from, ServerSettings& server) {
  from["max_sessions"].read(server.max_sessions);
  if (const Section each = from["max_sessions_per_token"]) {
    each.read(server.max_sessions_per_token.emplace());
  }
  if (const Section minutes = from["idle_minutes"]) {
    server.idle_time = std::chrono::milliseconds(std::llround(minutes.number() * 60000));
  }
  server.workspace_per_token = from["workspaces"].text() == "per_token";
  server.allowed_origins = texts(from["allowed_origins"]);
  server.allowed_hosts = texts(from["allowed_hosts"]);
}

// A tool has the operator's limits until it names its own.
CustomTool custom_tool(const Node& entry, const Limits& limits) {
  const Section from(&entry, "custom_tools." + entry.key);
  CustomTool tool{.name = entry.key, .source = entry.source, .command = texts(from["command"])};
  from["description"].read(tool.description);
  if (const Node* schema = entry.child("input_schema")) tool.input_schema = to_json(*schema);
  if (const std::string function = from["python"].text(); !function.empty()) {
    const std::size_t colon = function.find(':');
    tool.python = {function.substr(0, colon), function.substr(colon + 1)};
  }
  tool.sandbox.baseline = Baseline::minimal;
  tool.sandbox.limits = limits;
  read_sandbox(from["sandbox"], tool.sandbox);
  return tool;
}

}  // namespace

Settings read_settings(const Node& tree) {
  const Section root(&tree);
  Settings settings;
  read_languages(root["languages"], settings.languages);
  settings.python = python_choices(root["python"]);
  read_r(root["r"], settings.r);
  if (root["startup"]) settings.startup = startup(root["startup"]);
  settings.cache = cache(root["cache"]);
  read_resolver(root["resolver"], settings.resolver);
  read_tool(root["tool"], settings.tool);
  read_sandbox(root["sandbox"], settings.sandbox);
  read_environment(root, settings.sandbox.environment);
  root["output"]["max_bytes"].read(settings.output.max_bytes);
  root["output"]["max_images"].read(settings.output.max_images);
  root["checkpoints"].read(settings.checkpoints);
  read_recording(root["recording"], settings.recording);
  read_server(root["server"], settings.server);
  for (const Node& entry : root["custom_tools"].children()) {
    settings.custom_tools.push_back(custom_tool(entry, settings.sandbox.limits));
  }
  for (const Node& entry : root["placements"].children()) {
    Placement& placement =
        settings.placements.emplace_back(Placement{entry.key, texts(root.item(entry)["launcher"])});
    root.item(entry)["command"].read(placement.command);
  }
  return settings;
}

}  // namespace sandcell::policy
