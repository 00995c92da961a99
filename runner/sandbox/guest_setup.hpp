#pragma once

#include "policy/policy.hpp"
#include "runner/sandbox/prepared_launch.hpp"
#include "runner/sandbox/storage.hpp"
#include "runner/wire/messages.hpp"

namespace sandcell::runner {

// The guest's share of enforcing the policy.
wire::Setup guest_setup(const policy::Policy& policy, const PreparedLaunch& launch,
                        const Storage& storage);

}  // namespace sandcell::runner
