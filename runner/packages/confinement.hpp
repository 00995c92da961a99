#pragma once

#include "policy/policy.hpp"
#include "policy/resolver_policy.hpp"
#include "runner/packages/script_call.hpp"

namespace sandcell::runner {

// The policy that `call` runs under. Creates the caches that it may write.
// Throws std::exception if that cannot be done.
policy::Policy confine(const ScriptCall& call, const policy::ResolverPlan& plan,
                       const SessionSetup& setup);

}  // namespace sandcell::runner
