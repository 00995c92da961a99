#include "policy/config/layer.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

#include "policy/config/keys.hpp"
#include "policy/config/parse.hpp"
#include "policy/config/toml_form.hpp"
#include "policy/config/validate.hpp"
#include "policy/config/wording.hpp"

namespace sandcell::policy {
namespace {

namespace fs = std::filesystem;

// Reads one byte past the limit, so that a file which is too large shows.
std::string read_bytes(const fs::path& path, const std::string& name) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::string block(4096, '\0');
  while (file && bytes.size() <= max_config_bytes) {
    file.read(block.data(), std::ssize(block));
    bytes.append(block, 0, static_cast<std::size_t>(file.gcount()));
  }
  if (!file && !file.eof()) {
    throw ConfigError(name, std::string("cannot be read: ") + std::strerror(errno) + ".");
  }
  return bytes;
}

std::string trimmed(const std::string& text) {
  const std::size_t first = text.find_first_not_of(' ');
  if (first == std::string::npos) return "";
  return text.substr(first, text.find_last_not_of(' ') + 1 - first);
}

Node parse_value(const std::string& text, const std::string& key, const std::string& flag) {
  // As null, "NAME=" would pass on the very variable that it was meant to blank.
  if (text.empty()) return text_node("", flag);
  try {
    return parse_json_or_yaml({text, flag, Document::From::flag});
  } catch (const ConfigError& error) {
    throw ConfigError(flag + " " + key, std::string(error.what()).substr(flag.size() + 2));
  }
}

}  // namespace

Layer parse_layer(std::string_view bytes, const std::string& name) {
  const Document document(bytes, name, Document::From::file);
  const std::string extension = lower_case(fs::path(name).extension().string());
  Layer layer;
  if (extension == ".toml") {
    layer = from_toml_form(parse_toml(document), name);
  } else {
    layer.tree = extension == ".json" ? parse_json(document) : parse_json_or_yaml(document);
  }
  if (layer.tree.is(Node::Kind::null)) layer.tree = empty_node(Node::Kind::mapping, name);
  std::erase_if(layer.tree.children, [](const Node& entry) { return entry.key == "$schema"; });
  conform(layer.tree, settings_type());
  return layer;
}

std::optional<Layer> read_layer(const fs::path& path, const std::string& name) {
  std::error_code error;
  const fs::file_type type = fs::status(path, error).type();
  if (type == fs::file_type::not_found) {
    if (fs::is_symlink(path, error)) throw ConfigError(name, "a link to a file that is gone.");
    return std::nullopt;
  }
  if (error) throw ConfigError(name, "cannot be read: " + error.message() + ".");
  if (type == fs::file_type::directory) throw ConfigError(name, "a directory, not a file.");
  // A pipe or a device could keep the launch waiting for ever.
  if (type != fs::file_type::regular) throw ConfigError(name, "not a regular file.");
  return parse_layer(read_bytes(path, name), name);
}

Node parse_assignment(const std::string& assignment, const std::string& flag) {
  const std::size_t equals = assignment.find('=');
  const std::string key = trimmed(assignment.substr(0, equals));
  if (equals == std::string::npos || ("." + key + ".").find("..") != std::string::npos ||
      !is_utf8(key)) {
    throw ConfigError(flag, in_quotes(key) + " is not KEY=VALUE, as in sandbox.profile=workspace.");
  }
  check_depth(static_cast<std::size_t>(std::ranges::count(key, '.')) + 1, flag);
  Node tree = nest(key, parse_value(trimmed(assignment.substr(equals + 1)), key, flag));
  conform(tree, settings_type());
  return tree;
}

}  // namespace sandcell::policy
