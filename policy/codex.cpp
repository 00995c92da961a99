#include "policy/codex.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "policy/percent_encoding.hpp"

namespace sandcell::policy {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::size_t most_entries = 10'000;

[[noreturn]] void unsupported(const std::string& what, const std::string& value) {
  const auto shown = Json(value.substr(0, 80)).dump(-1, ' ', false, Json::error_handler_t::ignore);
  throw UnusableMetadata(what + " " + shown + " is not supported");
}

const Json& member(const Json& object, const char* name) {
  if (!object.is_object() || !object.contains(name)) {
    throw UnusableMetadata(std::string(name) + " is missing");
  }
  return object[name];
}

std::string text(const Json& object, const char* name) {
  const Json& value = member(object, name);
  if (!value.is_string()) throw UnusableMetadata(std::string(name) + " is not a string");
  return value.get<std::string>();
}

fs::path absolute_path(std::string path) {
  for (const std::string_view scheme : {"file:///", "file://localhost/"}) {
    if (!path.starts_with(scheme)) continue;
    const std::string encoded = path.substr(scheme.size() - 1);
    if (has_stray_percent(encoded)) unsupported("the URI", encoded);
    path = percent_decoded(encoded);
  }
  if (!path.starts_with('/') || path.find('\0') != std::string::npos) unsupported("the path", path);
  while (path.size() > 1 && path.ends_with('/')) path.pop_back();
  return path;
}

fs::path project_path(const Json& special, const Json& state) {
  fs::path root = absolute_path(text(state, "sandboxCwd"));
  if (special.value("subpath", Json()).is_null()) return root;
  const fs::path subpath = text(special, "subpath");
  const std::string& spelled = subpath.native();
  if (subpath.is_absolute() || spelled.find('\0') != std::string::npos || spelled.find(':') == 1 ||
      std::ranges::find(subpath, "..") != subpath.end()) {
    unsupported("the subpath", subpath);
  }
  return absolute_path((root / subpath).lexically_normal());
}

class Translation {
 public:
  Translation(const Json& state, const LaunchContext& context, CodexPermissions& result)
      : state_(state), context_(context), result_(result) {}

  void add(const Json& entry) {
    auto& paths = paths_with(text(entry, "access"));
    const Json& place = member(entry, "path");
    const std::string type = text(place, "type");
    if (type == "path") {
      paths.insert(absolute_path(text(place, "path")));
    } else if (type == "special") {
      add_special(member(place, "value"), paths);
    } else {
      unsupported("a file-system entry of type", type);
    }
  }

 private:
  std::set<fs::path>& paths_with(const std::string& access) {
    if (access == "read") return result_.read;
    if (access == "write") return result_.write;
    if (access == "deny" || access == "none") return result_.deny;
    unsupported("the access", access);
  }

  void add_special(const Json& special, std::set<fs::path>& paths) {
    const std::string kind = text(special, "kind");
    auto& temporary = &paths == &result_.write ? result_.temporary : paths;
    if (kind == "root") {
      paths.insert("/");
    } else if (kind == "project_roots" || kind == "current_working_directory") {
      paths.insert(project_path(special, state_));
    } else if (kind == "slash_tmp") {
      temporary.insert("/tmp");
    } else if (kind == "tmpdir") {
      const std::string directory = value_of(context_.environment, "TMPDIR");
      if (directory.starts_with('/')) temporary.insert(directory);
    } else if (kind != "minimal" || &paths != &result_.read) {  // Either baseline shows that much.
      unsupported("the special path", kind);
    }
  }

  const Json& state_;
  const LaunchContext& context_;
  CodexPermissions& result_;
};

}  // namespace

CodexPermissions parse_codex_state(const Json& state, const LaunchContext& context) {
  const Json& profile = member(state, "permissionProfile");
  const std::string type = text(profile, "type");
  if (type == "disabled") return {.full_access = true};
  if (type != "managed") unsupported("the permission profile", type);

  const std::string network = text(profile, "network");
  if (network != "enabled" && network != "restricted") unsupported("the network mode", network);
  CodexPermissions result{.network = network == "enabled"};

  const Json& files = member(profile, "file_system");
  const std::string mode = text(files, "type");
  if (mode == "unrestricted") {
    result.write.insert("/");
    return result;
  }
  if (mode != "restricted") unsupported("the file-system mode", mode);
  const Json& entries = member(files, "entries");
  if (!entries.is_array() || entries.size() > most_entries) {
    throw UnusableMetadata("entries is not a list of at most 10,000");
  }
  Translation translation(state, context, result);
  for (const Json& entry : entries) translation.add(entry);
  return result;
}

SandboxSettings with_codex_base(SandboxSettings settings, const CodexPermissions& codex) {
  const Origin origin{"sandbox.profile", "Codex's permissions"};
  settings.profile = Profile::read_only;
  settings.profile_source = origin.source;
  if (codex.full_access) settings.enabled = false;
  if (settings.network_source.empty()) {
    settings.network = codex.network ? Network::enabled : Network::restricted;
    if (settings.enabled) settings.network_source = origin.source;
  }

  // Reading the root is the host baseline already, and must not undo `baseline: minimal`.
  for (const fs::path& path : codex.read) {
    if (path != "/") settings.read_only.push_back({path, origin, true});
  }
  for (const fs::path& path : codex.write) settings.read_write.push_back({path, origin});
  for (const fs::path& path : codex.temporary) settings.temporary_roots.push_back({path, origin});
  for (const fs::path& path : codex.deny) settings.deny.push_back({path, origin});
  return settings;
}

}  // namespace sandcell::policy
