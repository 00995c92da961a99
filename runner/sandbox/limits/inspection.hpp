#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "runner/sandbox/limits/breach.hpp"
#include "runner/sandbox/limits/census.hpp"
#include "runner/sandbox/limits/spares.hpp"

namespace sandcell::runner {

// One close look at a sandbox. It is a plain value, since it runs off the event loop.
struct Inspection {
  GuestId guest;
  JobStreams jobs;
  Spares spares;                      // They are among the jobs.
  std::uint32_t active_job = no_job;  // Answers for whatever no job can be shown to own.
  policy::Limits limits;
  std::vector<std::filesystem::path> memory_paths;
  bool measures_memory = false;
  bool counts_processes = false;
  std::optional<Limit> hit;  // As a cgroup has reported.

  // A cgroup holds the limit, but cannot tell when a spare has become a burden.
  bool watches_memory() const { return measures_memory || (limits.memory && !spares.empty()); }
};

struct Findings {
  std::uint64_t memory = 0;
  std::uint64_t processes = 0;
  std::optional<Limit> breach;
  std::uint32_t offender = no_job;
  bool beyond_repair = false;  // Only ending the sandbox will free what it holds.
};

// After a breach, kills the offender's processes and those of no job before it returns.
Findings inspect(const Inspection& inspection);

}  // namespace sandcell::runner
