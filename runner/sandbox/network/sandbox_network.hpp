#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "policy/explanation.hpp"
#include "policy/policy.hpp"
#include "runner/sandbox/storage.hpp"
#include "runner/wire/messages.hpp"

namespace sandcell::runner {

// The ways through the wall of one sandbox's network namespace: out by the proxy, and in by the
// published ports. Destroying it closes them all at once.
class SandboxNetwork {
 public:
  struct Hooks {
    std::function<void(const wire::MakeSocket&)> ask_guest;
    std::function<void(const policy::Explanation&)> refused;
  };

  // Throws std::exception if a port, a credential or an upstream proxy cannot be used.
  SandboxNetwork(const std::shared_ptr<const policy::Policy>& policy, const Storage& storage,
                 Hooks hooks);
  SandboxNetwork(const SandboxNetwork&) = delete;
  SandboxNetwork& operator=(const SandboxNetwork&) = delete;
  ~SandboxNetwork();

  // Each takes what came with a message from the guest, and is false if that was not asked for.
  bool on_ready(std::vector<os::Fd> descriptors);
  bool on_socket(const wire::SocketMade& answer, std::vector<os::Fd> descriptors);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace sandcell::runner
