#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace sandcell::server::clients {

using Json = nlohmann::json;
using KeyPath = std::vector<std::string>;

// A file format, edited as text so that all but the edited value keeps its bytes.
// Each edit takes text that parses, and returns the new text.
struct Syntax {
  // Throws std::runtime_error, which gives the line.
  Json (*parse)(const std::string& text);
  // Makes the tables that are missing on the way.
  std::string (*set)(std::string text, const KeyPath& path, const Json& value);
  // To a list that exists.
  std::string (*append)(std::string text, const KeyPath& path, const Json& element);
  // A key that exists. In JSON, also an element by its index.
  std::string (*erase)(std::string text, const KeyPath& path);
};

extern const Syntax json_syntax;
extern const Syntax toml_syntax;

// The line ending that the text uses.
inline std::string newline_of(std::string_view text) {
  return text.find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
}

// Where the text begins, after any byte order mark.
inline std::size_t start_of(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
}

}  // namespace sandcell::server::clients
