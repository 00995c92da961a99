#pragma once

#include <string>

#include "policy/requirements.hpp"

namespace sandcell::runner {

// `more` on top of `base`. Another version of a name replaces it; a bare name keeps its version.
policy::Requirements combine(policy::Requirements base, const policy::Requirements& more);

// The part that one resolver script deals with.
policy::Requirements python_part(policy::Requirements requirements);
policy::Requirements r_part(const policy::Requirements& requirements);

// "python six==1.16.0, idna; r cli", or "none".
std::string describe(const policy::Requirements& requirements);

}  // namespace sandcell::runner
