#include "policy/narrowing.hpp"

#include <utility>

#include "policy/make_policy.hpp"

namespace sandcell::policy {

Policy narrow(Policy policy, const CodexPermissions& client, const LaunchContext& context) {
  if (client.full_access) return policy;
  if (!policy.enforced) {
    throw std::runtime_error(
        "This server's sandbox is off, so it cannot enforce Codex's permissions. Nothing ran.");
  }
  const Policy theirs = make_policy(with_codex_base({}, client), context).policy;
  policy.files = intersect(policy.files, theirs.files);
  // A link that is kept gets shown, so only those that the operator shows already are taken.
  for (const Link& link : theirs.links) {
    if (policy.files.decide(link.path).access != Access::none) policy.links.push_back(link);
  }
  // Codex has no word for a device but leave to write its path. The rule is there for `explain`.
  for (const std::filesystem::path& node : std::exchange(policy.devices, {})) {
    if (theirs.files.decide(node).access == Access::write) {
      policy.devices.push_back(node);
    } else {
      policy.files.add({node, Access::none, theirs.files.decide("/").origin});
    }
  }
  if (!client.network && policy.network != Network::restricted) {
    policy.network = Network::restricted;
    policy.network_source = theirs.network_source;
    policy.proxy = {};
    policy.unix_sockets = {};
  }
  return policy;
}

}  // namespace sandcell::policy
