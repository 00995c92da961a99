#include "policy/resolver/environment.hpp"

#include "policy/environment.hpp"
#include "policy/resolver/sources.hpp"
#include "policy/resolver/text.hpp"

namespace sandcell::policy {
namespace {

bool leads_to_packages(const std::string& name) {
  return names_python_source(name) || names_r_source(name) || name.starts_with("UV_INDEX_");
}

// These would send an installer to the user's own environment, or round the sandbox's proxy.
bool misleads(const std::string& name) {
  return name == "VIRTUAL_ENV" || name == "PWD" || name == "OLDPWD" || name == "PIP_PROXY" ||
         name == "PIP_USER" || name == "PIP_TARGET" || name == "PIP_PREFIX" ||
         name == "PIP_REQUIRE_VIRTUALENV" || name == "UV_PYTHON" || name.starts_with("UV_PROJECT");
}

std::string trusted_part(const std::string& search_path, const UserFiles& files) {
  auto entries = split_at(search_path, ":");
  std::erase_if(entries, [&](const std::string& entry) {
    return !entry.starts_with('/') || files.is_tainted(entry);
  });
  return joined(entries, ':');
}

}  // namespace

Environment resolver_environment(const SandboxSettings& resolver, const ProxySettings& of_workers,
                                 const Environment& launch, const UserFiles& files) {
  Environment trusted;
  for (const auto& [name, value] : launch) {
    if (name.ends_with("PATH") && !value.empty()) {
      if (auto part = trusted_part(value, files); !part.empty()) trusted.emplace(name, part);
    } else if (!misleads(name) && !files.mentions_tainted(value)) {
      trusted.emplace(name, value);
    }
  }
  for (const CredentialSetting& credential : of_workers.credentials) trusted.erase(credential.env);
  Environment variables = make_environment(resolver, trusted).variables;
  for (const auto& [name, value] : trusted) {
    if (resolver.environment.inherit && leads_to_packages(name)) variables.emplace(name, value);
  }
  if (files.is_tainted("~/.local/lib")) variables.try_emplace("PYTHONNOUSERSITE", "1");
  return variables;
}

}  // namespace sandcell::policy
