#pragma once

#include <cstdint>
#include <vector>

#include "runner/sandbox/limits/census.hpp"
#include "runner/sandbox/limits/shared_memory.hpp"

namespace sandcell::runner {

// The bytes that a sandbox holds and the kernel cannot reclaim: anonymous and shared pages, swap,
// /dev/shm and open memory files. Each resident's `memory` becomes its share.
// Counting each page once means walking page tables, so a total within `limit` may be too high.
std::uint64_t measure_memory(std::vector<Resident>& residents, const SharedMemory& shared,
                             std::uint64_t limit);

}  // namespace sandcell::runner
