#include "runner/packages/script_call.hpp"

#include "runner/session/session_setup.hpp"

namespace sandcell::runner {

std::vector<std::filesystem::path> out_of_workers_sight(const ScriptCall& call,
                                                        const SessionSetup& setup) {
  std::vector<std::filesystem::path> hidden;
  if (!setup.policy->enforced) return hidden;
  for (const auto& path : call.installed) {
    const policy::ResolvedPath resolved = policy::resolve(path);
    const policy::Access access = setup.policy->files.decide(resolved.path).access;
    if (resolved.exists && access == policy::Access::none) hidden.push_back(resolved.path);
  }
  return hidden;
}

}  // namespace sandcell::runner
