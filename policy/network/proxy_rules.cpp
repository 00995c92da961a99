#include "policy/network/proxy_rules.hpp"

#include <algorithm>

#include "policy/network/address_ranges.hpp"
#include "policy/network/decide_host.hpp"
#include "policy/printable.hpp"

namespace sandcell::policy {
namespace {

constexpr std::uint16_t https_port = 443;
constexpr std::size_t longest_shown = 200;
constexpr const char* http_rules = "sandbox.network.proxy.http_rules";

Explanation allowance(std::string action) {
  return {.allowed = true, .action = std::move(action), .rule = "default"};
}

Explanation limited_mode_refusal(std::string action) {
  return {.action = std::move(action),
          .rule = "sandbox.network.proxy.mode=limited",
          .instead = "Use GET, HEAD or OPTIONS over plain HTTP",
          .change = "set sandbox.network.proxy.mode=full"};
}

bool is_reading(std::string_view method) {
  return method == "GET" || method == "HEAD" || method == "OPTIONS";
}

// Code chooses the text, and it goes into notices and logs.
std::string shown(std::string_view text) {
  return printable(text.substr(0, longest_shown)) + (text.size() > longest_shown ? "..." : "");
}

std::string_view path_of(std::string_view target) {
  return target.substr(0, target.find_first_of("?#"));
}

const HttpRule* first_rule_for(const Policy& policy, const Host& host) {
  for (const HttpRule& rule : policy.proxy.http_rules) {
    if (rule.host.matches(host)) return &rule;
  }
  return nullptr;
}

bool allows(const HttpRule& rule, const Host& host, std::string_view method,
            std::string_view path) {
  return rule.host.matches(host) &&
         (rule.methods.empty() || std::ranges::count(rule.methods, method) > 0) &&
         path_matches(rule.path, path);
}

}  // namespace

Explanation explain_address(const Policy& policy, const Host& name, const Host& address) {
  Explanation result = explain_decision(decide_address(policy, name, address));
  result.action = "connecting to " + name.text() + " at " + address.text();
  return result;
}

Explanation explain_tunnel(const Policy& policy, const Host& host, Tunnel tunnel) {
  const bool udp = tunnel == Tunnel::socks_udp;
  const char* const kind = tunnel == Tunnel::connect ? "a tunnel to " : "a SOCKS tunnel to ";
  const std::string action = (udp ? "sending UDP to " : kind) + host.text();
  if (policy.proxy.mode == ProxyMode::limited) return limited_mode_refusal(action);

  const Socks5 offered = policy.proxy.socks5;
  if (tunnel != Tunnel::connect && offered < (udp ? Socks5::tcp_udp : Socks5::tcp)) {
    const std::string setting = "sandbox.network.proxy.socks5=";
    return {.action = action,
            .rule = setting + (offered == Socks5::tcp ? "tcp" : "disabled"),
            .instead = udp ? "" : "Use $HTTPS_PROXY",
            .change = "set " + setting + (udp ? "tcp_udp" : "tcp")};
  }
  // Datagrams could carry HTTP/3, which the proxy cannot read.
  if (const HttpRule* rule = udp ? first_rule_for(policy, host) : nullptr) {
    return {.action = action,
            .rule = with_source(http_rules, rule->origin),
            .instead = "Use HTTP over TCP",
            .change = "remove that host's rules"};
  }
  return allowance(action);
}

bool has_http_rules(const Policy& policy, const Host& host) {
  return first_rule_for(policy, host) != nullptr;
}

bool is_inspected(const Policy& policy, const Host& host) {
  return has_http_rules(policy, host) ||
         std::ranges::any_of(policy.proxy.credentials, [&](const CredentialSetting& credential) {
           return credential.host.matches(host);
         });
}

Explanation explain_request(const Policy& policy, const Host& host, std::string_view method,
                            std::string_view target) {
  const bool has_rules = has_http_rules(policy, host);
  const auto normal = has_rules ? normalise_target(target) : std::nullopt;
  const std::string_view path = path_of(normal ? *normal : target);
  const std::string action = shown(method) + " " + shown(path) + " on " + host.text();
  if (policy.proxy.mode == ProxyMode::limited && !is_reading(method)) {
    return limited_mode_refusal(action);
  }
  if (has_rules && !normal) {
    return {.action = action,
            .rule = "the check for paths that servers read in different ways",
            .instead = "Write the path plainly"};
  }
  const HttpRule* const first = first_rule_for(policy, host);
  const auto matches = [&](const HttpRule& rule) { return allows(rule, host, method, path); };
  if (first == nullptr || std::ranges::any_of(policy.proxy.http_rules, matches)) {
    return allowance(action);
  }
  return {.action = action,
          .rule = with_source(http_rules, first->origin),
          .change = "add a rule for it"};
}

bool carries(const CredentialSetting& credential, const Host& host, std::uint16_t port, bool tls) {
  if (!credential.host.matches(host)) return false;
  if (is_loopback(host)) return port == credential.port.value_or(port);
  return tls && port == credential.port.value_or(https_port);
}

}  // namespace sandcell::policy
