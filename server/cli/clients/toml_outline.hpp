#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace sandcell::server::clients {

// A table header or a `key = value`, and where it stands in the text.
struct TomlItem {
  enum class Kind { header, pair, inline_pair };
  Kind kind = Kind::pair;
  std::vector<std::string> path;  // From the root of the document.
  std::size_t table_depth = 0;    // How much of the path is the enclosing header or inline table.
  std::size_t begin = 0;
  std::size_t value = 0;
  std::size_t end = 0;       // Of the value, or of the header.
  std::size_t contents = 0;  // In a list or an inline table, the end of the last token inside.
};

// The items of valid TOML, in order. Those of an inline table follow the pair that holds it.
// toml++ gives no positions for headers, commas or dotted keys, which editing needs.
std::vector<TomlItem> outline_toml(const std::string& text);

}  // namespace sandcell::server::clients
