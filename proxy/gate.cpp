#include "proxy/gate.hpp"

#include <sys/resource.h>

#include "os/loop/log.hpp"
#include "policy/network/proxy_rules.hpp"
#include "proxy/link.hpp"

namespace sandcell::proxy {
namespace {

constexpr std::size_t most_lookups = 64;
constexpr std::chrono::milliseconds sweep_interval{1000};

// Counts something for as long as it lasts.
class Counted {
 public:
  Counted(std::size_t& count, os::Condition& ended) : count_(++count), ended_(ended) {}
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;
  ~Counted() {
    --count_;
    ended_.notify_all();
  }

 private:
  std::size_t& count_;
  os::Condition& ended_;
};

// A connection takes two descriptors, and one sandbox gets at most a quarter of them.
Bounds within_descriptor_limit(Bounds bounds) {
  if (rlimit limit{}; ::getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    bounds.connections = std::min<std::size_t>(bounds.connections, limit.rlim_cur / 8);
  }
  return bounds;
}

}  // namespace

Gate::Gate(std::shared_ptr<const policy::Policy> rules, const policy::Environment& launch,
           Hooks sandbox_hooks, Bounds limits)
    : policy(std::move(rules)),
      bounds(within_descriptor_limit(limits)),
      upstreams(policy->proxy.allow_upstream_proxy ? Upstreams(launch) : Upstreams()),
      credentials(load_credentials(*policy, launch)),
      hooks(std::move(sandbox_hooks)) {
  if (!policy->proxy.http_rules.empty() || !credentials.empty()) authority.emplace();
}

void Gate::check(const policy::Explanation& decision) const {
  if (decision.allowed) return;
  report(decision);
  throw Refused(policy::as_notice(decision));
}

void Gate::report(const policy::Explanation& refusal) const {
  note_denied(refusal.action, refusal.rule);
  if (hooks.refused) hooks.refused(refusal);
}

void Gate::note_denied(const std::string& action, const std::string& reason) {
  os::log_info("proxy: denied " + action + ": " + reason);
}

void Gate::note_allowed(const std::string& action) { os::log_info("proxy: allowed " + action); }

os::Task<std::vector<net::Address>> Gate::resolve(Destination destination) {
  const policy::Host& host = destination.host;
  std::vector<net::Address> allowed;
  if (host.kind() != policy::Host::Kind::name) {
    allowed.push_back(net::Address::of(host.text(), destination.port));
    co_return allowed;
  }
  while (lookups_ >= most_lookups) co_await lookup_ended_.wait();
  if (is_shut_) throw net::Broken("the sandbox has ended");
  std::vector<net::Address> found;
  {
    const Counted lookup(lookups_, lookup_ended_);
    found = co_await net::look_up(host.text(), destination.port);
  }
  policy::Explanation refusal;
  for (const net::Address& address : found) {
    const auto literal = policy::Host::parse(address.ip());
    if (!literal) continue;
    refusal = policy::explain_address(*policy, host, *literal);
    if (refusal.allowed) allowed.push_back(net::Address::of(literal->text(), destination.port));
  }
  if (allowed.empty()) check(refusal);
  co_return allowed;
}

bool Gate::has_room() const {
  if (links.size() < bounds.connections) return true;
  const policy::Explanation refusal{
      .action = "another connection",
      .rule = "the proxy's limit of " + std::to_string(bounds.connections) + " at once",
      .instead = "Close some first"};
  report(refusal);
  return false;
}

void Gate::add(Link& link) {
  links.insert(&link);
  if (!is_sweeping_) sweep_later();
}

// One timer for all, so that a request pays nothing for being watched. As this is the next timer
// due, setting a connection's deadlines needs no system call either.
void Gate::sweep_later() {
  is_sweeping_ = true;
  sweep_.after(std::min(sweep_interval, bounds.idle_time), [this] {
    is_sweeping_ = false;
    for (Link* link : links) {
      if (link->is_abandoned()) link->close();
    }
    if (!links.empty()) sweep_later();
  });
}

void Gate::shut() {
  is_shut_ = true;
  hooks = {};
  for (Link* link : links) link->close();
}

}  // namespace sandcell::proxy
