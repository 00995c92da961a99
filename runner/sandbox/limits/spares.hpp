#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <vector>

#include "runner/sandbox/limits/census.hpp"

// A spare job goes before any other when memory is short, but only if its going would help: a
// copy that shares all of its pages frees nothing, and is what a session needs most just then.
namespace sandcell::runner {

// The host pid of each spare job, oldest first.
using Spares = std::map<std::uint32_t, pid_t>;

// Somewhat below the limit, since a cgroup kills at the limit without asking.
constexpr std::uint64_t crowded_at(std::uint64_t limit) { return limit - limit / 8; }

// Whether much of `used` is theirs alone. The residents have their jobs, and their full memory.
bool are_a_burden(const Spares& spares, const std::vector<Resident>& residents, std::uint64_t used,
                  std::uint64_t limit);

// Makes the kernel's out-of-memory killer prefer the process, or no longer.
void offer_to_kernel(pid_t pid, bool in_cgroup);
void withdraw_from_kernel(pid_t pid);

}  // namespace sandcell::runner
