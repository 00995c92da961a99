#include "runner/sandbox/network/proxy_environment.hpp"

#include <algorithm>
#include <string>

#include "policy/config/wording.hpp"

namespace sandcell::runner {
namespace {

// No well-known service has it, and the kernel hands out only higher ones.
constexpr std::uint16_t usual_port = 29173;

// The sandbox's own loopback, but for what the allow list names: that means the host's.
std::string direct_hosts(const policy::ProxySettings& proxy) {
  std::string hosts;
  for (const char* host : {"localhost", "127.0.0.1", "::1"}) {
    const auto names_it = [&](const policy::HostRule& rule) { return rule.pattern.text() == host; };
    if (std::ranges::none_of(proxy.allow, names_it)) hosts.append(host).append(",");
  }
  // Not a host. It makes httpx pass over ALL_PROXY, for which it would demand a SOCKS package.
  return hosts + "all://";
}

}  // namespace

bool has_proxy(const policy::Policy& policy) {
  return policy.enforced && policy.network == policy::Network::proxied;
}

std::uint16_t proxy_port(const policy::Policy& policy) {
  std::uint16_t port = usual_port;
  while (std::ranges::count(policy.publish_ports, port) != 0) ++port;
  return port;
}

void announce_proxy(const policy::Policy& policy, policy::Environment& environment) {
  std::erase_if(environment, [](const auto& variable) {
    return policy::lower_case(variable.first).ends_with("_proxy");
  });
  const auto set = [&](const std::string& name, const std::string& value) {
    environment[name] = environment[policy::lower_case(name)] = value;
  };
  const std::string address = "://127.0.0.1:" + std::to_string(proxy_port(policy));
  const bool has_socks = policy.proxy.socks5 != policy::Socks5::disabled;
  set("HTTP_PROXY", "http" + address);
  set("HTTPS_PROXY", "http" + address);
  set("ALL_PROXY", (has_socks ? "socks5h" : "http") + address);
  set("NO_PROXY", direct_hosts(policy.proxy));
  environment["NODE_USE_ENV_PROXY"] = "1";
}

}  // namespace sandcell::runner
