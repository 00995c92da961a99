#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace sandcell::policy {

// A value from a config file or a flag, whichever format it was written in.
struct Node {
  enum class Kind { null, boolean, number, text, list, mapping };

  Kind kind = Kind::null;
  std::string text;            // A scalar as written, so that 3.10 does not become 3.1.
  std::vector<Node> children;  // Of a list or a mapping, in the order written.
  std::string key;             // Its name in the mapping that holds it.
  std::string source;          // "path:line", or a flag such as "-c". Empty for a built-in default.

  bool is(Kind other) const { return kind == other; }
  bool is_scalar() const { return is(Kind::boolean) || is(Kind::number) || is(Kind::text); }
  bool is_true() const;

  // The entry of a mapping, or nullptr.
  const Node* child(std::string_view name) const;
  Node* child(std::string_view name);

  // The same through nested mappings, as in "sandbox.network.proxy".
  const Node* find(std::string_view dotted_key) const;

  // Adds an entry to a mapping, or replaces the one of that name.
  Node& set(const std::string& name, Node value);
};

Node text_node(std::string text, std::string source);
Node empty_node(Node::Kind kind, std::string source);

// The mappings that lead to `value`: nest("a.b", 1) is {a: {b: 1}}.
Node nest(std::string_view dotted_key, Node value);

// Mappings merge; lists, scalars and null replace.
void merge(Node& lower, const Node& upper);

// Ignores sources and the order of keys.
bool same_value(const Node& a, const Node& b);

// Anything wrong with the configuration. Reads "SOURCE: problem".
class ConfigError : public std::runtime_error {
 public:
  ConfigError(const std::string& source, const std::string& problem)
      : std::runtime_error(source + ": " + problem) {}
};

}  // namespace sandcell::policy
