#pragma once

#include <memory>
#include <optional>
#include <set>
#include <stdexcept>
#include <vector>

#include "net/address.hpp"
#include "os/loop/condition.hpp"
#include "os/loop/watch.hpp"
#include "proxy/authority.hpp"
#include "proxy/credentials.hpp"
#include "proxy/destination.hpp"
#include "proxy/proxy.hpp"
#include "proxy/upstream.hpp"

namespace sandcell::proxy {

// The policy said no. The text is for whoever asked.
class Refused : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Link;

// What a proxy's connections share. Every decision passes through here, to be logged and reported.
class Gate {
 public:
  Gate(std::shared_ptr<const policy::Policy> rules, const policy::Environment& launch,
       Hooks sandbox_hooks, Bounds limits);

  // Throws Refused unless it is allowed.
  void check(const policy::Explanation& decision) const;

  // Logs a refusal and tells the sandbox's session of it.
  void report(const policy::Explanation& refusal) const;

  // The log's one line for a decision. check() writes its own.
  static void note_allowed(const std::string& action);
  static void note_denied(const std::string& action, const std::string& reason);

  // The host's addresses that may be dialled, from one lookup. Throws Refused or net::Broken.
  os::Task<std::vector<net::Address>> resolve(Destination destination);

  // Whether one more connection fits. Reports it if not.
  bool has_room() const;

  // Counts a connection, and closes it if it is abandoned, until it leaves `links`.
  void add(Link& link);

  // Ends every connection.
  void shut();

  const std::shared_ptr<const policy::Policy> policy;
  const Bounds bounds;
  const Upstreams upstreams;
  const std::vector<Credential> credentials;
  std::optional<Authority> authority;
  Hooks hooks;
  std::set<Link*> links;
  std::size_t udp_routes = 0;

 private:
  void sweep_later();

  os::Timer sweep_;
  bool is_sweeping_ = false;
  std::size_t lookups_ = 0;
  os::Condition lookup_ended_;
  bool is_shut_ = false;
};

}  // namespace sandcell::proxy
