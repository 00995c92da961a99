#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "policy/config/node.hpp"

// Text to trees, with no knowledge of any key. All of these throw ConfigError.
namespace sandcell::policy {

inline constexpr std::size_t max_config_bytes = std::size_t{1} << 20;
inline constexpr std::size_t max_config_depth = 128;

// The text of a file or of a flag's value.
class Document {
 public:
  enum class From { file, flag };

  // Drops a byte order mark and makes every line end in LF. Refuses what is not text.
  Document(std::string_view bytes, std::string name, From from);

  const std::string& text() const { return text_; }
  std::string source(std::size_t line) const;  // As in Node. The first line is 1.

 private:
  std::string text_;
  std::string name_;
  From from_;
};

Node parse_yaml(const Document& document);
Node parse_json(const Document& document);
Node parse_toml(const Document& document);

// JSON is YAML, but yaml-cpp refuses some of it, such as an escaped surrogate pair.
Node parse_json_or_yaml(const Document& document);

// A value that is written in our own source, such as a default.
Node parse_built_in(std::string_view yaml);

// What the parsers share.
bool is_json(std::string_view text);
bool is_utf8(const std::string& text);
void check_depth(std::size_t depth, const std::string& source);
void check_keys(const Node& mapping);  // None repeated, and none absurdly long.

}  // namespace sandcell::policy
