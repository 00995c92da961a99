#include "policy/environment.hpp"

#include <algorithm>

#include "policy/gpu.hpp"
#include "policy/secrets.hpp"

namespace sandcell::policy {
namespace {

// These say where programs are and how to present text, and hold nothing secret.
bool suits_a_clean_environment(const std::string& name) {
  return name == "PATH" || name == "LANG" || name == "LANGUAGE" || name == "TZ" || name == "TERM" ||
         name.starts_with("LC_");
}

bool holds_a_credential(const std::string& name, const ProxySettings& proxy) {
  return name == "SANDCELL_TOKEN" ||
         std::ranges::find(proxy.credentials, name, &CredentialSetting::env) !=
             proxy.credentials.end();
}

}  // namespace

CodeEnvironment make_environment(const SandboxSettings& settings, const Environment& launch) {
  const EnvironmentSettings& configured = settings.environment;
  const bool clean = settings.enabled && settings.baseline == Baseline::minimal;
  CodeEnvironment result;
  for (const auto& [name, value] : launch) {
    const bool suits =
        suits_a_clean_environment(name) || (!settings.devices.empty() && selects_gpus(name));
    if (!configured.inherit || configured.variables.contains(name) ||
        holds_a_credential(name, settings.proxy) || (clean && !suits)) {
      continue;
    }
    if (settings.hide_secrets && looks_secret(name, value)) {
      result.hidden.push_back(name);
    } else {
      result.variables.emplace(name, value);
    }
  }
  for (const auto& [name, value] : configured.variables) {
    if (value) {
      result.variables.emplace(name, *value);
    } else if (launch.contains(name) && !holds_a_credential(name, settings.proxy)) {
      result.variables.emplace(name, launch.at(name));
    }
  }
  // R's launcher is a shell script, and cannot start without one.
  result.variables.try_emplace("PATH", "/usr/local/bin:/usr/bin:/bin");
  return result;
}

}  // namespace sandcell::policy
