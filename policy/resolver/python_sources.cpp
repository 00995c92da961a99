#include <algorithm>
#include <array>
#include <stdexcept>

#include "policy/config/parse.hpp"
#include "policy/config/values.hpp"
#include "policy/config/wording.hpp"
#include "policy/resolver/sources.hpp"
#include "policy/resolver/text.hpp"

namespace sandcell::policy {
namespace {

constexpr std::array pip_options{"PIP_INDEX_URL",   "PIP_EXTRA_INDEX_URL", "PIP_FIND_LINKS",
                                 "PIP_NO_INDEX",    "PIP_TRUSTED_HOST",    "PIP_CERT",
                                 "PIP_CLIENT_CERT", "PIP_TIMEOUT",         "PIP_RETRIES"};

// One section of a pip.conf, as the variables that mean the same.
Environment pip_section(const std::string& text, const std::string& heading) {
  Environment options;
  std::string section;
  std::string name;
  for (const std::string& raw : split_at(text, "\n")) {
    const std::string line = trimmed(raw);
    if (line.empty() || line.starts_with('#') || line.starts_with(';')) continue;
    const std::size_t sign = line.find_first_of("=:");
    if (line.starts_with('[')) {
      section = line;
      name.clear();
    } else if (!name.empty() && !raw.starts_with(line)) {  // Indented: the value goes on.
      options[name] = trimmed(options[name].append(" ").append(line));
    } else if (section == heading && sign != std::string::npos) {
      name = "PIP_" + upper_case(trimmed(line.substr(0, sign)));
      std::ranges::replace(name, '-', '_');
      options[name] = trimmed(line.substr(sign + 1));
    }
  }
  return options;
}

bool is_on(const Environment& variables, const char* name) {
  const std::string value = value_of(variables, name);
  return value == "1" || parse_boolean(value).value_or(false);
}

void offer(Environment& variables, const char* name, const std::string& value) {
  if (!value.empty() && value_of(variables, name).empty()) variables[name] = value;
}

void collect_texts(const Node& node, std::vector<std::string>& texts) {
  if (node.is(Node::Kind::text)) texts.push_back(node.text);
  for (const Node& child : node.children) collect_texts(child, texts);
}

// Left to itself, uv would also look in its working directory and those above.
Node choose_uv_file(LaunchContext& resolver, const UserFiles& files) {
  Environment& variables = resolver.environment;
  const auto candidates = uv_files(resolver);
  variables.erase("UV_CONFIG_FILE");
  for (const auto& path : candidates) {
    const auto text = files.read(path);
    if (!text || is_on(variables, "UV_NO_CONFIG")) continue;
    variables["UV_CONFIG_FILE"] = path;
    try {
      return parse_toml(Document(*text, path, Document::From::file));
    } catch (const ConfigError&) {
      return {};  // uv will say what is wrong with it.
    }
  }
  variables["UV_NO_CONFIG"] = "1";
  return {};
}

std::string default_index(const Environment& variables, const Node& file) {
  for (const char* name : {"UV_DEFAULT_INDEX", "UV_INDEX_URL"}) {
    const std::string value = value_of(variables, name);  // Perhaps as "name=URL".
    if (!value.empty()) return value.substr(value.rfind('=', value.find("://")) + 1);
  }
  if (const Node* indexes = file.child("index")) {
    for (const Node& index : indexes->children) {
      const Node* chosen = index.child("default");
      if (chosen && chosen->is_true() && index.child("url")) return index.child("url")->text;
    }
  }
  for (const char* key : {"pip.index-url", "index-url"}) {
    if (const Node* url = file.find(key)) return url->text;
  }
  return "";
}

// pip passes over a directory that is not there. uv would fail.
std::string usable_links(const Environment& variables) {
  auto links = split_at(value_of(variables, "PIP_FIND_LINKS"), " \n");
  std::erase_if(links, [](const std::string& link) {
    std::error_code unreadable;
    return urls_in(link).empty() &&
           !(link.starts_with('/') && std::filesystem::exists(link, unreadable));
  });
  return joined(links, ',');
}

void share_indexes(Environment& variables, const Node& file) {
  if (const std::string own = default_index(variables, file); !own.empty()) {
    offer(variables, "PIP_INDEX_URL", own);
    return;
  }
  offer(variables, "UV_DEFAULT_INDEX", value_of(variables, "PIP_INDEX_URL"));
  if (!file.child("index") && !variables.contains("UV_EXTRA_INDEX_URL")) {
    offer(variables, "UV_INDEX", value_of(variables, "PIP_EXTRA_INDEX_URL"));
  }
  const std::string links = usable_links(variables);
  offer(variables, "UV_FIND_LINKS", links);
  if (is_on(variables, "PIP_NO_INDEX") && urls_in(links).empty()) {
    offer(variables, "UV_OFFLINE", "1");
  }
}

void share_certificates(Environment& variables) {
  for (const char* name : {"PIP_CERT", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"}) {
    offer(variables, "SSL_CERT_FILE", value_of(variables, name));
  }
  offer(variables, "PIP_CERT", value_of(variables, "SSL_CERT_FILE"));
  offer(variables, "SSL_CLIENT_CERT", value_of(variables, "PIP_CLIENT_CERT"));
  offer(variables, "UV_INSECURE_HOST", value_of(variables, "PIP_TRUSTED_HOST"));
}

}  // namespace

bool names_python_source(const std::string& variable) {
  constexpr std::array names{"PIP_INDEX_URL",
                             "PIP_EXTRA_INDEX_URL",
                             "PIP_FIND_LINKS",
                             "UV_DEFAULT_INDEX",
                             "UV_INDEX_URL",
                             "UV_INDEX",
                             "UV_EXTRA_INDEX_URL",
                             "UV_FIND_LINKS",
                             "UV_PYTHON_INSTALL_MIRROR",
                             "DUCKDB_EXTENSION_REPOSITORY"};
  return std::ranges::find(names, variable) != names.end();
}

void adopt_pip_settings(LaunchContext& resolver, const UserFiles& files) {
  for (const auto& path : pip_files(resolver)) {
    const std::string text = files.read(path).value_or("");
    for (const char* heading : {"[install]", "[global]"}) {
      const Environment options = pip_section(text, heading);
      for (const char* name : pip_options) {
        std::string value = value_of(options, name);
        if (value.starts_with("~/")) value = files.locate(value);
        if (!files.mentions_tainted(value)) offer(resolver.environment, name, value);
      }
    }
  }
  resolver.environment["PIP_CONFIG_FILE"] = "/dev/null";
}

std::vector<std::string> adopt_uv_settings(LaunchContext& resolver, const UserFiles& files) {
  const Node file = choose_uv_file(resolver, files);
  std::vector<std::string> texts;
  collect_texts(file, texts);
  // Passing over the file would swap the user's index for the public one.
  if (std::ranges::any_of(texts, [&](const auto& text) { return files.mentions_tainted(text); })) {
    throw std::runtime_error(value_of(resolver.environment, "UV_CONFIG_FILE") +
                             " names a place that the session can write. Remove that entry, or "
                             "name another file as resolver.environment.UV_CONFIG_FILE");
  }
  share_indexes(resolver.environment, file);
  share_certificates(resolver.environment);
  std::erase_if(texts, [](const std::string& text) { return urls_in(text).empty(); });
  return texts;
}

}  // namespace sandcell::policy
