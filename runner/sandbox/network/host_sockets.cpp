#include "runner/sandbox/network/host_sockets.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include "os/loop/log.hpp"
#include "policy/named_paths.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;
using policy::Access;

constexpr const char* setting = "sandbox.network.sockets.unix_sockets";

// By this sandbox, by an earlier one that could write the project, or by a clone.
bool may_be_planted(const policy::Link& link, const policy::Policy& policy,
                    const policy::LaunchContext& context) {
  if (policy::is_within(link.path, context.directory) && !policy::holds_home(context)) return true;
  return std::ranges::any_of(policy.files.list(), [&](const policy::FileRule& rule) {
    return rule.access == Access::write && policy::is_within(link.path, rule.path);
  });
}

std::optional<std::string> objection(const policy::ResolvedPath& socket,
                                     const policy::Policy& policy,
                                     const policy::LaunchContext& context) {
  for (const policy::Link& link : socket.links) {
    if (!may_be_planted(link, policy, context)) continue;
    return "sandboxed code or a clone could have made the link " + link.path.string() +
           ". If you mean " + socket.path.string() + ", name that";
  }
  if (!socket.exists) return "it does not exist. Restart the session once it does";
  if (std::error_code ignored; !fs::is_socket(socket.path, ignored)) return "it is not a socket";
  const policy::FileRule& rule = policy.files.decide(socket.path);
  const bool is_baseline = rule.path == "/" && rule.rank == policy::Rank::built_in;
  if (rule.access == Access::none && !is_baseline) return "it is hidden by " + rule.origin.setting;
  return std::nullopt;
}

void admit(const policy::ResolvedPath& socket, policy::Policy& policy) {
  policy.unix_sockets.paths.push_back(socket.path);
  policy.links.insert(policy.links.end(), socket.links.begin(), socket.links.end());
  if (policy.files.decide(socket.path).access == Access::none) {
    policy.files.add({socket.path, Access::read, {setting, policy.network_source}});
  }
}

}  // namespace

std::shared_ptr<const policy::Policy> with_host_sockets(
    std::shared_ptr<const policy::Policy> policy, const policy::LaunchContext& context) {
  if (!policy->enforced || policy->unix_sockets.paths.empty()) return policy;
  auto result = std::make_shared<policy::Policy>(*policy);
  for (const std::string& name : std::exchange(result->unix_sockets.paths, {})) {
    const policy::ResolvedPath socket = policy::resolve(name);
    if (const auto reason = objection(socket, *policy, context)) {
      os::log_warning(std::string(setting) + ": skipped " + name + ": " + *reason);
    } else {
      admit(socket, *result);
    }
  }
  return result;
}

}  // namespace sandcell::runner
