#pragma once

#include <string>

#include "policy/network/host.hpp"
#include "policy/policy.hpp"

namespace sandcell::policy {

struct HostDecision {
  enum class Reason {
    sandbox_off,
    network_enabled,
    listed,
    network_restricted,
    denied,
    unlisted,
    local,                // A private address that only a wildcard or a lookup led to.
    bypasses_http_rules,  // Another name for an address that has them.
  };

  Reason reason;
  Origin origin;        // Its setting is the one to change for another answer.
  std::string pattern;  // The entry that matched, for `listed` and `denied`.

  bool allowed() const {
    return reason == Reason::sandbox_off || reason == Reason::network_enabled ||
           reason == Reason::listed;
  }
};

// The answer for a host that no entry matches.
HostDecision decide_network(const Policy& policy);

// Whether code may reach the host, going by its name alone. Any denial beats any allowance.
HostDecision decide_host(const Policy& policy, const Host& host);

// Whether an allowed name may be dialled at an address that a lookup gave for it.
HostDecision decide_address(const Policy& policy, const Host& name, const Host& address);

}  // namespace sandcell::policy
