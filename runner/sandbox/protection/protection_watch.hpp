#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "policy/policy.hpp"
#include "runner/sandbox/launch_plan.hpp"
#include "runner/sandbox/storage.hpp"

namespace sandcell::runner {

// Keeps one sandbox's mounts true to its policy. A mount belongs to a file, not to a name, so it is
// lost when the host removes or replaces that file. This plans the mounts, watches every name that
// the plan depends on, and puts back what is missing. With an unenforced policy it only plans.
//
// Keep it until every process in the sandbox is dead. `policy` and `storage` must last as long.
class ProtectionWatch {
 public:
  // `guest` is a resolved path. Throws std::exception if the policy cannot be enforced.
  // `on_failure` is called from the loop, at most once. It must end the sandbox, and may destroy
  // this.
  ProtectionWatch(const policy::Policy& policy, const Storage& storage,
                  const std::filesystem::path& guest,
                  std::function<void(std::string reason)> on_failure);
  ProtectionWatch(const ProtectionWatch&) = delete;
  ProtectionWatch& operator=(const ProtectionWatch&) = delete;
  ~ProtectionWatch();

  // What to start the sandbox with.
  const LaunchPlan& plan() const;

  // Whether the host has changed a name that a plan depended on, which can make a start fail.
  bool saw_change();

  // The descriptors for wire::Setup: these, and last the gate at which the guest waits for mounts.
  std::vector<int> with_gate(std::vector<int> writable_files) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace sandcell::runner
