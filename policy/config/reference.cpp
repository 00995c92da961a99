#include "policy/config/describe.hpp"
#include "policy/config/keys.hpp"
#include "policy/config/toml_form.hpp"

namespace sandcell::policy {
namespace {

using Kind = Type::Kind;

constexpr const char* introduction = R"(# Settings

<!-- Made by `sandcell config reference` from policy/config/*keys.cpp. Do not edit. -->

Every key that a config file or `-c` takes. [Configuration](configuration.md) says where the files
are and how they merge, and `sandcell config schema` prints these keys as a JSON Schema for editors.

- `null` restores a key's default, except where it is listed as a value.
- One value may stand for a list of one. `[]` in a key stands for each item of a list.
- A path is relative to the launch directory, or starts with `/` or `~`.
- In a size, `K`, `M`, `G` and `T` are powers of 1024, as are `KiB` and the like. `KB` and the like
  are powers of 1000.
)";

constexpr const char* toml_introduction = R"(
## The TOML form

The `[sandbox]` table of a `.toml` file also takes the keys below. Such a file starts from
`baseline: minimal`, a temporary working directory, and an environment of only `HOME=/tmp` and
`PATH=/usr/local/bin:/usr/bin:/bin`.
)";

constexpr const char* table_head =
    "\n| Key | Value | Default | Meaning |\n| --- | --- | --- | --- |\n";

std::string code(const std::string& text) { return "`" + text + "`"; }

void write_rows(const Type& type, const std::string& name, std::string& out);

void write_key(const Key& key, const std::string& name, std::string& out) {
  const std::string fallback =
      key.has_default() ? code(key.fallback) : std::string(key.is_required() ? "required" : "");
  out += "| " + code(name) + " | " + key.type.describe("`") + " | " + fallback + " | " + key.help +
         " |\n";
  write_rows(key.type, name, out);
}

// A row for each key beneath a value of this type.
void write_rows(const Type& type, const std::string& name, std::string& out) {
  if (!type.noun.empty()) return;
  if (type.kind == Kind::list) return write_rows(type.parts.back(), name + "[]", out);
  if (type.kind == Kind::dictionary) return write_rows(type.parts.back(), name + ".NAME", out);
  for (const Type& alternative : type.parts) write_rows(alternative, name, out);
  const std::string prefix = name + ".";
  for (const Key& key : type.keys) write_key(key, prefix + key.name, out);
}

}  // namespace

std::string settings_reference() {
  std::string general = std::string("\n## General\n") + table_head;
  std::string sections;
  for (const Key& key : settings_type().keys) {
    std::string rows;
    write_key(key, key.name, rows);
    if (rows.find('\n') + 1 == rows.size()) {
      general += rows;
    } else {
      sections.append("\n## ").append(code(key.name)).append("\n").append(table_head).append(rows);
    }
  }
  std::string page = introduction + general + sections + toml_introduction + table_head;
  write_rows(toml_table_type(), "sandbox", page);
  return page;
}

}  // namespace sandcell::policy
