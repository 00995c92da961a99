#include <algorithm>
#include <array>
#include <span>

#include "policy/config/emit.hpp"
#include "policy/config/trust/review.hpp"

namespace sandcell::policy {
namespace {

// Each includes those before it.
constexpr std::array reaches{"restricted", "a proxy in limited mode", "a proxy in full mode",
                             "enabled"};

std::size_t reach_of(const SandboxSettings& settings) {
  if (settings.network == Network::proxied) return settings.proxy.mode == ProxyMode::full ? 2 : 1;
  return settings.network == Network::enabled ? 3 : 0;
}

// A scalar counts as a list of one.
std::span<const Node> entries(const Node& tree, const char* key) {
  const Node* node = tree.find(key);
  if (node == nullptr || node->is(Node::Kind::null)) return {};
  return node->is(Node::Kind::list) ? std::span(node->children) : std::span(node, 1);
}

bool holds(std::span<const Node> list, const Node& entry) {
  return std::ranges::any_of(list, [&](const Node& other) { return same_value(other, entry); });
}

void grants(Review& review, const char* key, const char* effect, const char* lower_key = "") {
  for (const Node& entry : entries(review.project.tree, key)) {
    if (!holds(entries(review.merged, key), entry)) continue;
    review.ask(
        {.setting = key, .value = to_inline_yaml(entry), .effect = effect, .lower_key = lower_key},
        !holds(entries(review.project.tree_without, key), entry));
  }
}

void dropped(Review& review, const char* key) {
  for (const Node& entry : entries(review.project.tree_without, key)) {
    if (holds(entries(review.merged, key), entry)) continue;
    review.ask({.setting = key,
                .value = "without " + to_inline_yaml(entry),
                .effect = "drops an entry of your own list",
                .lower_key = key},
               true);
  }
}

void review_proxy(Review& review) {
  const ProxySettings& with = review.with.proxy;
  const ProxySettings& without = review.without.proxy;
  grants(review, "sandbox.network.proxy.domains.allow", "connects to this host");
  grants(review, "sandbox.network.sockets.unix_sockets", "talks to a service on this machine");
  // A host's first rule restricts it, and each further one allows more.
  if (constexpr const char* key = "sandbox.network.proxy.http_rules"; !without.http_rules.empty()) {
    grants(review, key, "allows these requests as well", key);
  }
  if (with.allow_upstream_proxy) {
    review.ask({"sandbox.network.proxy.allow_upstream_proxy", "true", "uses your own proxy"},
               !without.allow_upstream_proxy);
  }
  if (with.allow_local_binding) {
    review.ask({"sandbox.network.allow_local_binding", "true", "reaches private addresses"},
               !without.allow_local_binding);
  }
  if (with.socks5 != Socks5::disabled) {
    review.ask({.setting = "sandbox.network.proxy.socks5",
                .value = with.socks5 == Socks5::tcp ? "tcp" : "tcp_udp",
                .effect = "uses protocols other than HTTP",
                .amount = static_cast<std::uint64_t>(with.socks5)},
               with.socks5 > without.socks5);
  }
}

}  // namespace

void review_network(Review& review) {
  grants(review, "sandbox.publish_ports", "listens on this port of your machine");
  const std::size_t reach = reach_of(review.with);
  if (reach == 0) return;
  review.ask({.setting = "sandbox.network",
              .value = reaches.at(reach),
              .effect = "uses the network",
              .amount = reach},
             reach > reach_of(review.without));
  if (review.with.network == Network::proxied) review_proxy(review);
  dropped(review, "sandbox.network.proxy.domains.deny");
  dropped(review, "sandbox.network.proxy.http_rules");
}

}  // namespace sandcell::policy
