#pragma once

#include <filesystem>
#include <vector>

#include "runner/sandbox/launch_plan.hpp"

namespace sandcell::runner {

// Bubblewrap reads the whole mount table for each mount, so its time grows with the square of their
// number. Of a long list, this marks as late all that the guest can start without.
void defer_mounts(std::vector<Mount>& mounts, const std::filesystem::path& guest);

}  // namespace sandcell::runner
