#include "policy/config/configuration.hpp"

#include "catch.hpp"
#include "policy/config/defaults.hpp"
#include "policy/config/emit.hpp"
#include "policy/config/values.hpp"
#include "policy/scratch.hpp"

namespace sandcell::policy {
namespace {

Settings with(std::vector<std::string> assignments) {
  return load_configuration({.overrides = std::move(assignments)}, {.directory = "/nowhere"})
      .settings;
}

TEST_CASE("the documented defaults are the ones that a launch without settings gets") {
  const test::Scratch scratch;
  scratch.file(project_config_file(""), to_yaml(completed(empty_node(Node::Kind::mapping, ""))));
  const Settings full = load_configuration({}, scratch.context).settings;
  const auto scalars = [](const Settings& s) {
    const SandboxSettings& b = s.sandbox;
    return std::tuple(s.languages, s.python.size(), s.r.executable, s.r.vanilla, s.tool.description,
                      s.output.max_bytes, s.output.max_images, s.server.max_sessions, b.profile,
                      b.inherit_codex, b.tempdir, b.baseline, b.network, b.hide_secrets,
                      b.limits.memory, b.limits.processes, b.limits.cell_time, b.if_unavailable,
                      b.environment.inherit, b.temporary_working_directory, s.checkpoints,
                      s.placements.size());
  };
  CHECK((scalars(full) == scalars(Settings{})));
}

TEST_CASE("each path remembers the line or flag that named it") {
  const test::Scratch scratch;
  scratch.file(project_config_file(""),
               "sandbox:\n  filesystem:\n    read_write:\n    - a\n    - b");
  const auto paths =
      load_configuration({.writable_roots = {"c"}}, scratch.context).settings.sandbox.read_write;
  REQUIRE(paths.size() == 3);
  CHECK(paths[1].origin.setting == "sandbox.filesystem.read_write");
  CHECK(paths[1].origin.source == ".agents/console/config.yaml:5");
  CHECK(paths[2].origin.source == "--writable-root");
}

TEST_CASE("the settings can be had as they would be without the project's file") {
  const test::Scratch scratch;
  scratch.file(scratch.home / project_config_file(""), "sandbox: {hide_secrets: true}");
  const auto path = scratch.file(project_config_file(""), "sandbox: null");
  const auto loaded = load_configuration({.overrides = {"r.vanilla=true"}}, scratch.context);
  CHECK_FALSE(loaded.settings.sandbox.hide_secrets);
  REQUIRE(loaded.project);
  CHECK(loaded.project->path == path);
  CHECK(loaded.project->settings_without().sandbox.hide_secrets);
  CHECK(loaded.project->settings_without().r.vanilla);
}

TEST_CASE("a profile may wait for Codex, with a fallback") {
  const auto plain = with({"sandbox.profile=inherit_codex"}).sandbox;
  CHECK((plain.inherit_codex && plain.profile == Profile::read_only));
  const auto shared = with({"sandbox.profile.inherit_codex.fallback=workspace"}).sandbox;
  CHECK((shared.inherit_codex && shared.profile == Profile::workspace));
  CHECK_FALSE(with({"sandbox.profile=workspace"}).sandbox.inherit_codex);
}

TEST_CASE("null lifts a limit, and clearing all limits restores the default") {
  const auto limits =
      with({"sandbox.limits={memory: 2G, processes: null, cell_seconds: .25}"}).sandbox.limits;
  CHECK(limits.memory == std::uint64_t{2} << 30);
  CHECK_FALSE(limits.processes);
  CHECK(limits.cell_time == std::chrono::milliseconds(250));
  CHECK(with({"sandbox.limits.processes=5", "sandbox.limits=null"}).sandbox.limits.processes ==
        1024U);
}

TEST_CASE("a size takes binary and decimal units") {
  CHECK(parse_size("512MiB") == 512U << 20);
  CHECK(parse_size("1.5 g") == 1536U << 20);
  CHECK(parse_size("2MB") == 2000000);
  CHECK(parse_size("4096") == 4096);
  for (const char* bad : {"", "G", "-1G", "1.2.3M", "2X", "512", "99999999999T"}) {
    CHECK_THROWS_AS(parse_size(bad), std::invalid_argument);
  }
}

TEST_CASE("every way to name a Python becomes a list of choices") {
  using enum PythonChoice::Kind;
  CHECK(with({"python={}"}).python.empty());
  CHECK(with({"python=active_venv"}).python.at(0).path == "active_venv");
  CHECK(with({"python.existing=.venv"}).python.at(0).path == ".venv");
  CHECK(with({"python.version=3.12"}).python.at(0).kind == managed);
  const auto choices = with({"python.first_available=[active_venv, {managed: {}}]"}).python;
  CHECK((choices.size() == 2 && choices[0].kind == active_venv && choices[1].kind == managed));
}

TEST_CASE("a network mapping fills in the proxy's settings") {
  const auto sandbox =
      with({"sandbox.network={allow_local_binding: yes, sockets: {unix_sockets: /a}}",
            "sandbox.network.proxy={mode: limited, domains: {deny: example.org}}",
            "sandbox.network.proxy.http_rules={host: example.org, methods: get}",
            "sandbox.network.proxy.credentials={host: example.org, env: KEY}",
            "sandbox.publish_ports=[80, 80]"})
          .sandbox;
  CHECK(sandbox.network == Network::proxied);
  CHECK(sandbox.proxy.socks5 == Socks5::disabled);
  CHECK(sandbox.proxy.allow_local_binding);
  CHECK(sandbox.proxy.deny.at(0).origin.setting == "sandbox.network.proxy.domains.deny");
  CHECK(sandbox.proxy.http_rules.at(0).methods == std::vector<std::string>{"GET"});
  CHECK(sandbox.proxy.credentials.at(0).header == "Authorization");
  CHECK(sandbox.unix_sockets.paths == std::vector<std::string>{"/a"});
  CHECK(sandbox.publish_ports == std::vector<std::uint16_t>{80});
  CHECK(with({"sandbox.network.sockets.unix_sockets=dangerously_allow_all"})
            .sandbox.unix_sockets.all);
}

TEST_CASE("placements keep their order, and run sandcell by default") {
  const auto placements =
      with({"placements={z: {launcher: srun}, a: {command: /opt/sc}}"}).placements;
  REQUIRE(placements.size() == 2);
  CHECK(placements[0].name == "z");
  CHECK(placements[0].launcher == std::vector<std::string>{"srun"});
  CHECK(placements[0].command == "sandcell");
  CHECK(placements[1].launcher.empty());
  CHECK(placements[1].command == "/opt/sc");
}

TEST_CASE("a managed Python is written in full, flat, or as a candidate") {
  const std::string options = "{version: 3.10, packages: [numpy], resolution: fixed}";
  for (const std::string& assignment : {"python=" + options, "python.managed=" + options,
                                        "python.first_available=[{managed: " + options + "}]"}) {
    const PythonChoice choice = with({assignment}).python.at(0);
    CHECK(choice.version == "3.10");
    CHECK(choice.library.packages == std::vector<std::string>{"numpy"});
    CHECK(choice.library.resolution == Resolution::fixed);
  }
}

TEST_CASE("the settings of packages are typed and checked") {
  CHECK(with({"r.packages=sf"}).r.library.resolution == Resolution::implicit);
  CHECK(with({"cache=host"}).cache.kind == CacheSettings::Kind::host);
  CHECK(with({"cache=./host"}).cache.kind == CacheSettings::Kind::directory);
  CHECK(with({"resolver.sandbox.filesystem={}"}).resolver.own_filesystem);
  CHECK(with({"resolver.sandbox.network.proxy.domains={}"}).resolver.own_domains);
  CHECK(with({"resolver.sandbox.network={}"}).resolver.sandbox.proxy.allow_local_binding);
  CHECK_THROWS(with({"cache=hots"}));
  CHECK_THROWS(with({"python.packages=./local"}));
}

TEST_CASE("the server's settings are typed") {
  const ServerSettings server =
      with({"server={max_sessions_per_token: 3, idle_minutes: 0.5, workspaces: per_token}",
            "server.allowed_origins=https://a.example", "server.allowed_hosts=[b, c]"})
          .server;
  CHECK(server.max_sessions_per_token == 3U);
  CHECK(server.idle_time == std::chrono::seconds(30));
  CHECK(server.workspace_per_token);
  CHECK(server.allowed_origins == std::vector<std::string>{"https://a.example"});
  CHECK(server.allowed_hosts == std::vector<std::string>{"b", "c"});
}

TEST_CASE("a custom tool takes the operator's limits and none of the operator's grants") {
  const Settings settings =
      with({"sandbox={profile: workspace, network: enabled, limits: {memory: 1K, processes: 9}}",
            "custom_tools.t={python: 'a.b:f', sandbox: {limits: {processes: 5}}}"});
  REQUIRE(settings.custom_tools.size() == 1);
  const CustomTool& tool = settings.custom_tools.front();
  CHECK(tool.python.value_or(PythonFunction{}).module == "a.b");
  CHECK(tool.sandbox.baseline == Baseline::minimal);
  CHECK(tool.sandbox.profile == Profile::read_only);
  CHECK(tool.sandbox.network == Network::restricted);
  CHECK(tool.sandbox.limits.memory == 1024U);
  CHECK(tool.sandbox.limits.processes == 5U);
}

}  // namespace
}  // namespace sandcell::policy
