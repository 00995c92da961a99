#include "policy/config/trust.hpp"

#include <set>

#include "policy/config/emit.hpp"
#include "policy/config/trust/consent.hpp"
#include "policy/config/trust/requests.hpp"
#include "policy/printable.hpp"

namespace sandcell::policy {
namespace {

// A model reads this, and the file chooses how much there is to say.
std::string in_brief(const std::vector<TrustRequest>& requests) {
  constexpr std::size_t most = 6;
  constexpr std::size_t longest = 200;
  std::string text;
  for (std::size_t index = 0; index < requests.size() && index < most; ++index) {
    const std::string item = requests[index].setting + ": " + requests[index].value;
    text.append(index == 0 ? "" : "; ").append(printable(item.substr(0, longest)));
    if (item.size() > longest) text += "...";
  }
  if (requests.size() > most) text += "; and " + std::to_string(requests.size() - most) + " more";
  return text;
}

// A restriction that came from this launch's flags is one that `config trust` must be told of.
std::string trust_command(const std::vector<TrustRequest>& requests, const ProjectLayer& project,
                          const LaunchContext& context) {
  std::set<std::string> keys;
  for (const TrustRequest& request : requests) {
    if (!request.lower_key.empty()) keys.insert(request.lower_key);
  }
  std::string command =
      "cd " + shell_word(context.directory.native()) + " && sandcell config trust";
  for (const std::string& key : keys) {
    const Node* lower = project.tree_without.find(key);
    if (lower == nullptr || lower->source.starts_with('/')) continue;
    const std::string assignment = std::string(key).append("=").append(to_inline_yaml(*lower));
    command.append(" --default-config ").append(shell_word(assignment));
  }
  return printable(command);
}

}  // namespace

std::optional<std::string> missing_trust(const Configuration& configuration, bool require_trust,
                                         const LaunchContext& context) {
  if (!configuration.project) return std::nullopt;
  const ProjectLayer& project = *configuration.project;
  auto requests = require_trust ? all_requests(configuration, context) : host_requests(project);
  std::erase_if(requests, [&](const TrustRequest& request) {
    return request.need > (require_trust ? Need::under_require_trust : Need::always);
  });
  if (requests.empty()) return std::nullopt;

  const std::string file = printable(project.path.native());
  try {
    const TrustStore store = TrustStore::read(trust_file(context));
    std::erase_if(requests, [&](const TrustRequest& request) {
      return store.covers(context.directory, request);
    });
  } catch (const std::runtime_error& error) {
    return file + " needs the user's consent, but " + error.what();
  }
  if (requests.empty()) return std::nullopt;
  return file + " asks for more than a project gets without consent (" + in_brief(requests) +
         "). No code runs until the user has reviewed that in a terminal, with `" +
         trust_command(requests, project, context) + "`, and has restarted sandcell.";
}

}  // namespace sandcell::policy
