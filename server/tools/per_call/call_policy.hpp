#pragma once

#include "policy/make_policy.hpp"
#include "server/tools/per_call/sandboxed_tool.hpp"

namespace sandcell::server {

// What one call may do, with the file system as it is now: the tool's grants, less all that the
// operator restricts and all that the client does not allow. The warnings are about those grants.
policy::MadePolicy make_call_policy(const Launch& launch, const ToolRecipe& recipe,
                                    const Permissions& client);

}  // namespace sandcell::server
