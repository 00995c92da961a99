#include "policy/config/rules.hpp"

#include "policy/config/wording.hpp"

namespace sandcell::policy::rules {
namespace {

void not_both(const Node& mapping, const std::string& name, const char* one, const char* other) {
  const Node* first = mapping.child(one);
  const Node* second = mapping.child(other);
  if (!first || !second) return;
  throw ConfigError(second->source, name + " has both " + in_quotes(other) + " and " +
                                        in_quotes(one) + " (from " + first->source +
                                        "). Remove one, or set it to null.");
}

void exactly_one(const Node& mapping, const std::string& name, const char* one, const char* other) {
  not_both(mapping, name, one, other);
  if (mapping.child(one) || mapping.child(other)) return;
  throw ConfigError(mapping.source, name + " needs a value for " + in_quotes(one) + " or " +
                                        in_quotes(other) + ".");
}

}  // namespace

void not_empty(const Node& list, const std::string& name) {
  if (list.children.empty()) throw ConfigError(list.source, name + " needs at least one entry.");
}

void one_python(const Node& python, const std::string& name) {
  not_both(python, name, "existing", "managed");
  not_both(python, name, "existing", "first_available");
  not_both(python, name, "managed", "first_available");
  for (const char* choice : {"existing", "managed", "first_available"}) {
    for (const char* flat : {"version", "packages", "resolution"}) {
      not_both(python, name, choice, flat);
    }
  }
}

void existing_or_managed(const Node& candidate, const std::string& name) {
  exactly_one(candidate, name, "existing", "managed");
}

void no_socks_when_limited(const Node& proxy, const std::string& name) {
  const Node* mode = proxy.child("mode");
  const Node* socks5 = proxy.child("socks5");
  if (!mode || !socks5 || mode->text != "limited") return;
  throw ConfigError(socks5->source, name + ".socks5 cannot be set, since mode is limited (from " +
                                        mode->source + "), which has no SOCKS. Remove it.");
}

void env_or_file(const Node& credential, const std::string& name) {
  exactly_one(credential, name, "env", "file");
}

void python_or_command(const Node& tool, const std::string& name) {
  exactly_one(tool, name, "python", "command");
}

void no_codex_profile(const Node& sandbox, const std::string& name) {
  const Node* profile = sandbox.child("profile");
  if (!profile || profile->text == "read_only" || profile->text == "workspace") return;
  throw ConfigError(profile->source, name + ".profile must be read_only or workspace: " +
                                         "inherit_codex is for sandbox.profile alone.");
}

void no_devices(const Node& resolver, const std::string& name) {
  const Node* devices = resolver.find("sandbox.devices");
  if (!devices || devices->children.empty()) return;
  throw ConfigError(devices->source, name + ".sandbox.devices cannot be set: installing packages " +
                                         "gets no devices. For code, set sandbox.devices.");
}

}  // namespace sandcell::policy::rules
