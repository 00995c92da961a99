#pragma once

#include <string>

#include "policy/config/node.hpp"

// Combinations that no single key can forbid. Each is a Type::Rule.
namespace sandcell::policy::rules {

void not_empty(const Node& list, const std::string& name);
void one_python(const Node& python, const std::string& name);
void existing_or_managed(const Node& candidate, const std::string& name);
void no_socks_when_limited(const Node& proxy, const std::string& name);
void env_or_file(const Node& credential, const std::string& name);
void python_or_command(const Node& tool, const std::string& name);
void no_codex_profile(const Node& sandbox, const std::string& name);
void no_devices(const Node& resolver, const std::string& name);

}  // namespace sandcell::policy::rules
