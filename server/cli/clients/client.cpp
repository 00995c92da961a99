#include "server/cli/clients/client.hpp"

#include <stdexcept>

namespace sandcell::server::clients {

Location Scope::of_user(const std::string& variable, const char* fallback, const char* name) const {
  const std::string chosen = policy::value_of(context.environment, variable);
  if (!chosen.empty()) return {std::filesystem::absolute(chosen) / name};
  if (!context.home)
    throw std::runtime_error("neither HOME nor " + variable + " names a directory");
  return {*context.home / fallback / name};
}

KeyPath Client::field(const char* key) const {
  KeyPath path = entry_key;
  path.emplace_back(key);
  return path;
}

KeyPath Client::field(const char* table, const char* key) const {
  KeyPath path = field(table);
  path.emplace_back(key);
  return path;
}

const char* describe_approval(bool approve) {
  return approve ? "Calls to `send` are approved in advance."
                 : "Calls to `send` are not approved in advance.";
}

}  // namespace sandcell::server::clients
