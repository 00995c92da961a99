#include "policy/config/toml_form.hpp"

#include <utility>

#include "policy/config/keys.hpp"
#include "policy/config/parse.hpp"
#include "policy/config/validate.hpp"
#include "policy/config/values.hpp"

namespace sandcell::policy {
namespace {

using namespace types;

constexpr const char* implied_settings = R"({
  "inherit_environment": false,
  "environment": {"HOME": "/tmp", "PATH": "/usr/local/bin:/usr/bin:/bin"},
  "sandbox": {
    "temporary_working_directory": true,
    "filesystem": {"baseline": "minimal"},
    "limits": {"cell_seconds": 300}
  }
})";

// Checked with the usual keys, so that a slip is matched against both kinds.
void conform_table(Node& table) {
  Type both = toml_table_type();
  for (const Key& key : settings_type().key("sandbox")->type.keys) both.keys.push_back(key);
  conform(table, both, "sandbox");
}

void move_to(Node& table, const std::string& key, Node value) {
  if (const Node* other = table.find(key)) {
    throw ConfigError(value.source, "sandbox." + value.key + " says the same as sandbox." + key +
                                        " at " + other->source + ". Keep one.");
  }
  merge(table, nest(key, std::move(value)));
}

void translate_network(const Node& written, Node& table) {
  const Node* policy = written.child("network_policy");
  const Node* domains = written.child("allowed_domains");
  const bool limited = policy && policy->text == "limited";
  if (domains && !domains->children.empty() && !limited) {
    throw ConfigError(domains->source, "allowed_domains needs network_policy = \"limited\".");
  }
  if (!policy) return;
  Node network = text_node(policy->text == "full" ? "enabled" : "restricted", policy->source);
  if (limited) {
    network = nest("proxy.domains.allow",
                   domains ? *domains : empty_node(Node::Kind::list, policy->source));
    network.source = policy->source;
  }
  network.key = policy->key;
  move_to(table, "network", std::move(network));
}

void translate(Node& table) {
  const Node written = table;
  std::erase_if(table.children, [](const Node& entry) { return toml_table_type().key(entry.key); });
  for (const auto& [from, to] : {std::pair{"allowed_read_paths", "filesystem.read_only"},
                                 std::pair{"allowed_write_paths", "filesystem.read_write"},
                                 std::pair{"timeout_seconds", "limits.cell_seconds"}}) {
    if (const Node* value = written.child(from)) move_to(table, to, *value);
  }
  translate_network(written, table);
}

}  // namespace

const Type& toml_table_type() {
  static const Type type = record({
      {"enabled", boolean(), "true",
       "`false` runs code without a sandbox, as `--no-sandbox` does."},
      {"allowed_read_paths", list(path()), "[]", "Becomes `filesystem.read_only`."},
      {"allowed_write_paths", list(path()), "[]", "Becomes `filesystem.read_write`."},
      {"network_policy", word({"none", "limited", "full"}), "none",
       "Becomes `network`: `restricted`, the proxy with `allowed_domains`, or `enabled`."},
      {"allowed_domains", list(text("a host pattern", check_host)), "[]",
       "Becomes `network.proxy.domains.allow`."},
      {"timeout_seconds", number(0.001, 100000000), "300", "Becomes `limits.cell_seconds`."},
  });
  return type;
}

Layer from_toml_form(Node tree, const std::string& name) {
  Layer layer{parse_json({implied_settings, name, Document::From::flag})};
  if (Node* table = tree.child("sandbox")) {
    conform_table(*table);
    const Node* enabled = table->child("enabled");
    layer.sandbox_enabled = !enabled || enabled->is_true();
    translate(*table);
  }
  merge(layer.tree, tree);
  return layer;
}

}  // namespace sandcell::policy
