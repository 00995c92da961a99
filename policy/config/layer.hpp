#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "policy/config/node.hpp"

// Each of these gives a mapping that conforms to the description of the keys, or throws
// ConfigError.
namespace sandcell::policy {

struct Layer {
  Node tree;
  bool sandbox_enabled = true;  // Only TOML can say otherwise.
};

// `name` is how messages refer to the file, and its extension selects the format.
Layer parse_layer(std::string_view bytes, const std::string& name);

// Nothing if there is no such file. One that is there but cannot be read is an error.
std::optional<Layer> read_layer(const std::filesystem::path& path, const std::string& name);

// From KEY=VALUE, with a dotted key and a YAML value.
Node parse_assignment(const std::string& assignment, const std::string& flag);

}  // namespace sandcell::policy
