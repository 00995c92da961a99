#include "policy/network/decide_host.hpp"

#include "policy/network/address_ranges.hpp"

namespace sandcell::policy {
namespace {

using Reason = HostDecision::Reason;

// One that names the host exactly is preferred, since it says more about what the user meant.
const HostRule* find_match(const std::vector<HostRule>& rules, const Host& host) {
  const HostRule* match = nullptr;
  for (const HostRule& rule : rules) {
    if (!rule.pattern.matches(host)) continue;
    if (rule.pattern.is_exact()) return &rule;
    if (match == nullptr) match = &rule;
  }
  return match;
}

// The rules for an address hold by whatever name it is reached.
std::optional<HostDecision> objection(const ProxySettings& proxy, const Host& name,
                                      const Host& address) {
  for (const Host& reached : {address, final_destination(address)}) {
    if (const HostRule* rule = find_match(proxy.deny, reached)) {
      return HostDecision{Reason::denied, rule->origin, rule->pattern.text()};
    }
    for (const HttpRule& rule : proxy.http_rules) {
      if (rule.host.matches(reached) && !rule.host.matches(name)) {
        return HostDecision{Reason::bypasses_http_rules, rule.origin, rule.host.text()};
      }
    }
  }
  return std::nullopt;
}

bool is_off_limits(const Policy& policy, const Host& address) {
  return !policy.proxy.allow_local_binding && is_local_address(address);
}

HostDecision local_refusal() {
  return {Reason::local, {"sandbox.network.allow_local_binding", ""}};
}

}  // namespace

HostDecision decide_network(const Policy& policy) {
  if (!policy.enforced) return {Reason::sandbox_off};
  if (policy.network == Network::proxied) {
    return {Reason::unlisted, {"sandbox.network.proxy.domains.allow", policy.network_source}};
  }
  return {policy.network == Network::enabled ? Reason::network_enabled : Reason::network_restricted,
          {"sandbox.network", policy.network_source}};
}

HostDecision decide_host(const Policy& policy, const Host& host) {
  HostDecision otherwise = decide_network(policy);
  if (otherwise.reason != Reason::unlisted) return otherwise;
  if (auto refusal = objection(policy.proxy, host, host)) return std::move(*refusal);
  const HostRule* const rule = find_match(policy.proxy.allow, host);
  if (rule == nullptr) return otherwise;
  if (!rule->pattern.is_exact() && is_off_limits(policy, host)) return local_refusal();
  return {Reason::listed, rule->origin, rule->pattern.text()};
}

HostDecision decide_address(const Policy& policy, const Host& name, const Host& address) {
  HostDecision by_name = decide_host(policy, name);
  if (by_name.reason != Reason::listed || name == address) return by_name;
  if (auto refusal = objection(policy.proxy, name, address)) return std::move(*refusal);
  return is_off_limits(policy, address) ? local_refusal() : by_name;
}

}  // namespace sandcell::policy
