#include "policy/config/parse.hpp"

#include <unordered_map>
#include <utility>

#include "policy/config/wording.hpp"

namespace sandcell::policy {
namespace {

// Even escaped, such a key stays within YAML's own limit of 1,024 characters.
constexpr std::size_t max_key_bytes = 160;

bool looks_like_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ||
         bytes.substr(0, 2).find('\0') != std::string_view::npos;
}

}  // namespace

Document::Document(std::string_view bytes, std::string name, From from)
    : name_(std::move(name)), from_(from) {
  if (bytes.size() > max_config_bytes) throw ConfigError(name_, "larger than the limit of 1 MiB.");
  if (looks_like_utf16(bytes)) throw ConfigError(name_, "UTF-16 or binary. Save it as UTF-8.");
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (bytes.starts_with("```")) throw ConfigError(source(1), "remove the Markdown fence, ```.");
  std::size_t line = 1;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (bytes.substr(i).starts_with("\r\n")) continue;
    const char byte = bytes[i] == '\r' ? '\n' : bytes[i];
    if (byte == '\n') {
      ++line;
    } else if (static_cast<unsigned char>(byte) < ' ' && byte != '\t') {
      throw ConfigError(source(line),
                        "remove the control character " + in_quotes({&byte, 1}) + ".");
    }
    text_ += byte;
  }
}

std::string Document::source(std::size_t line) const {
  return from_ == From::file ? name_ + ":" + std::to_string(line) : name_;
}

Node parse_json_or_yaml(const Document& document) {
  return is_json(document.text()) ? parse_json(document) : parse_yaml(document);
}

Node parse_built_in(std::string_view yaml) {
  return parse_json_or_yaml({yaml, "", Document::From::flag});
}

void check_depth(std::size_t depth, const std::string& source) {
  if (depth > max_config_depth) throw ConfigError(source, "nested more than 128 levels deep.");
}

void check_keys(const Node& mapping) {
  std::unordered_map<std::string_view, const Node*> seen;
  for (const Node& entry : mapping.children) {
    if (entry.key.size() > max_key_bytes) {
      throw ConfigError(entry.source, "the key " + in_quotes(entry.key) + " is too long.");
    }
    if (const auto [first, added] = seen.emplace(entry.key, &entry); !added) {
      throw ConfigError(entry.source, "duplicate key " + in_quotes(entry.key) + ", first set at " +
                                          first->second->source + ". Join the two.");
    }
  }
}

}  // namespace sandcell::policy
