#include "runner/sandbox/network/sandbox_network.hpp"

#include <optional>

#include "proxy/proxy.hpp"
#include "runner/sandbox/network/inner_sockets.hpp"
#include "runner/sandbox/network/proxy_environment.hpp"
#include "runner/sandbox/network/published_ports.hpp"
#include "runner/sandbox/network/trust_bundle.hpp"

namespace sandcell::runner {
namespace {

// Code that shares the host's network listens on the host's ports by itself.
std::set<std::uint16_t> ports_to_carry(const policy::Policy& policy) {
  if (!policy.enforced || policy.network == policy::Network::enabled) return {};
  return {policy.publish_ports.begin(), policy.publish_ports.end()};
}

}  // namespace

struct SandboxNetwork::Parts {
  Parts(const policy::Policy& policy, std::function<void(const wire::MakeSocket&)> ask_guest)
      : sockets(std::make_shared<InnerSockets>(std::move(ask_guest))),
        ports(ports_to_carry(policy), sockets) {}

  std::shared_ptr<InnerSockets> sockets;
  PublishedPorts ports;
  std::optional<proxy::Proxy> proxy;
};

SandboxNetwork::SandboxNetwork(const std::shared_ptr<const policy::Policy>& policy,
                               const Storage& storage, Hooks hooks)
    : parts_(std::make_unique<Parts>(*policy, std::move(hooks.ask_guest))) {
  if (!has_proxy(*policy)) return;
  const auto make_udp_socket = [sockets = parts_->sockets] {
    return sockets->make(AF_INET, SOCK_DGRAM);
  };
  const proxy::Proxy& proxy = parts_->proxy.emplace(
      policy, storage.context().environment,
      proxy::Hooks{.refused = std::move(hooks.refused), .make_udp_socket = make_udp_socket});
  if (needs_trust_bundle(*policy)) {
    write_trust_bundle(*policy, storage, proxy.authority_certificate());
  }
}

SandboxNetwork::~SandboxNetwork() { parts_->sockets->shut(); }

bool SandboxNetwork::on_ready(std::vector<os::Fd> descriptors) {
  std::optional<proxy::Proxy>& proxy = parts_->proxy;
  if (!proxy) return descriptors.empty();
  if (descriptors.size() != 1 || !is_tcp_listener(descriptors.front())) return false;
  proxy->serve(std::move(descriptors.front()));
  return true;
}

bool SandboxNetwork::on_socket(const wire::SocketMade& answer, std::vector<os::Fd> descriptors) {
  return parts_->sockets->take_answer(answer, std::move(descriptors));
}

}  // namespace sandcell::runner
