#include "server/cli/clients/registrations.hpp"

#include <algorithm>
#include <optional>

#include "server/cli/clients/client.hpp"

namespace sandcell::server {
namespace {

std::optional<Registration> find_in(const clients::Client& client, const clients::Scope& scope) {
  Registration found{.client = client.name, .project = scope.project.has_value()};
  try {
    const clients::Location location = client.servers(scope);
    found.file = location.path;
    const clients::Json entry = clients::ClientFile(location).get(client.entry_key);
    if (entry.is_null()) return std::nullopt;
    if (entry.contains("url")) {
      found.lacks_token =
          entry.dump().find(clients::token_variable) != std::string::npos &&
          policy::value_of(scope.context.environment, clients::token_variable).empty();
      return found;
    }
    found.arguments = entry.value("args", std::vector<std::string>());
    found.command = entry.at("command").get<std::string>();
  } catch (const clients::Json::exception&) {
    found.problem = found.file.string() + ": the sandcell entry needs a command and a list of args";
  } catch (const std::exception& error) {
    if (found.file.empty()) return std::nullopt;  // There is no home to look in.
    found.problem = error.what();
  }
  return found;
}

}  // namespace

std::vector<Registration> find_registrations(const policy::LaunchContext& context) {
  std::vector<Registration> all;
  for (const clients::Client* client : {&clients::claude(), &clients::codex()}) {
    for (const auto& scope :
         {clients::Scope{context}, clients::Scope{context, context.directory}}) {
      auto found = find_in(*client, scope);
      // In the home directory, Codex's project file is the user's.
      if (found && std::ranges::count(all, found->file, &Registration::file) == 0) {
        all.push_back(std::move(*found));
      }
    }
  }
  return all;
}

}  // namespace sandcell::server
