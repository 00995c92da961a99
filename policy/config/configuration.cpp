#include "policy/config/configuration.hpp"

#include <utility>

#include "policy/config/keys.hpp"
#include "policy/config/layer.hpp"
#include "policy/config/read_settings.hpp"
#include "policy/config/validate.hpp"

namespace sandcell::policy {
namespace {

namespace fs = std::filesystem;

constexpr const char* config_directory = ".agents/console";
constexpr const char* config_name = "config.yaml";

// A client starts us without a shell, so nothing has expanded the "~".
fs::path absolute_path(const std::string& text, const LaunchContext& context) {
  if (context.home && (text == "~" || text.starts_with("~/"))) {
    return context.home->native() + text.substr(1);
  }
  return context.directory / text;
}

bool same_file(const fs::path& path, const std::optional<fs::path>& other) {
  std::error_code ignored;
  return other && fs::equivalent(path, *other, ignored);
}

std::optional<Layer> read_base_file(const ConfigSources& sources, const LaunchContext& context) {
  if (sources.file) {
    if (sources.file->empty()) throw ConfigError("--config-file", "the path is empty.");
    auto layer = read_layer(absolute_path(*sources.file, context), *sources.file);
    if (!layer) throw ConfigError(*sources.file, "no such file.");
    return layer;
  }
  const auto path = sources.no_global ? std::nullopt : global_config_file(context);
  return path ? read_layer(*path, *path) : std::nullopt;
}

std::optional<Layer> read_project_file(const ConfigSources& sources, const LaunchContext& context) {
  const fs::path path = project_config_file(context.directory);
  if (sources.file || sources.no_project || same_file(context.directory, context.home) ||
      same_file(path, global_config_file(context))) {
    return std::nullopt;
  }
  return read_layer(path, project_config_file(""));
}

void assign(Node& tree, const std::vector<std::string>& assignments, const std::string& flag) {
  for (const std::string& assignment : assignments) merge(tree, parse_assignment(assignment, flag));
}

void add_writable_roots(Node& tree, const std::vector<std::string>& roots) {
  if (roots.empty()) return;
  const std::string key = "sandbox.filesystem.read_write";
  const std::string flag = "--writable-root";
  Node list = empty_node(Node::Kind::list, flag);
  if (const Node* configured = tree.find(key)) list.children = configured->children;
  for (const std::string& root : roots) list.children.push_back(text_node(root, flag));
  Node layer = nest(key, std::move(list));
  conform(layer, settings_type());
  merge(tree, layer);
}

void add_flags(Node& tree, const ConfigSources& sources) {
  assign(tree, sources.overrides, "-c");
  add_writable_roots(tree, sources.writable_roots);
}

// Settles `tree`. An empty one never builds the description of the keys.
Settings settings_from(Node& tree, bool sandbox_enabled) {
  Settings settings;
  if (!tree.children.empty()) {
    settle(tree, settings_type());
    settings = read_settings(tree);
  }
  settings.sandbox.enabled = sandbox_enabled;
  return settings;
}

}  // namespace

Settings ProjectLayer::settings_without() const {
  Node copy = tree_without;
  return settings_from(copy, sandbox_enabled);
}

Configuration load_configuration(const ConfigSources& sources, const LaunchContext& context) {
  Configuration result{.tree = empty_node(Node::Kind::mapping, "")};
  Node& tree = result.tree;
  bool sandbox_enabled = !sources.no_sandbox;
  assign(tree, sources.implied, "the server's mode");
  assign(tree, sources.defaults, "--default-config");
  if (const auto base = read_base_file(sources, context)) {
    merge(tree, base->tree);
    sandbox_enabled = sandbox_enabled && base->sandbox_enabled;
  }
  if (const auto project = read_project_file(sources, context)) {
    result.project = {project_config_file(context.directory), project->tree, tree, sandbox_enabled};
    add_flags(result.project->tree_without, sources);
    merge(tree, project->tree);
  }
  add_flags(tree, sources);
  result.settings = settings_from(tree, sandbox_enabled);
  return result;
}

std::optional<fs::path> global_config_file(const LaunchContext& context) {
  for (const char* variable : {"SANDCELL_HOME", "MCP_CONSOLE_HOME"}) {
    const std::string directory = value_of(context.environment, variable);
    if (!directory.empty()) return absolute_path(directory, context) / config_name;
  }
  if (!context.home) return std::nullopt;
  return *context.home / config_directory / config_name;
}

fs::path project_config_file(const fs::path& directory) {
  return directory / config_directory / config_name;
}

}  // namespace sandcell::policy
