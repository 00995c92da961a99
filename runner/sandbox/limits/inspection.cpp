#include "runner/sandbox/limits/inspection.hpp"

#include <algorithm>
#include <csignal>
#include <thread>

#include "runner/sandbox/limits/memory_use.hpp"
#include "runner/sandbox/limits/shared_memory.hpp"

namespace sandcell::runner {
namespace {

constexpr auto time_to_die = std::chrono::seconds(5);

std::uint32_t heaviest(const Inspection& inspection, const std::vector<Resident>& residents,
                       std::uint64_t Resident::* weight, std::uint64_t ownerless) {
  std::map<std::uint32_t, std::uint64_t> totals{{inspection.active_job, ownerless}};
  for (const Resident& resident : residents) {
    totals[resident.job == no_job ? inspection.active_job : resident.job] += resident.*weight;
  }
  return std::ranges::max_element(totals, {}, [](const auto& job) { return job.second; })->first;
}

// The kernel does not say whom it killed. A spare may be dying for reasons of ours, so it comes
// second. If no job is dying, it was somebody's child.
std::uint32_t killed_by_kernel(const Inspection& inspection,
                               const std::vector<Resident>& residents) {
  std::uint32_t victim = inspection.active_job;
  for (const auto& [job, streams] : inspection.jobs) {
    const auto first = std::ranges::find(residents, job, &Resident::job);
    if (first != residents.end() && !first->dying) continue;
    if (!inspection.spares.contains(job)) return job;
    victim = job;
  }
  return victim;
}

std::uint32_t find_offender(const Inspection& inspection, const Findings& findings,
                            const std::vector<Resident>& residents, const SharedMemory& shared) {
  if (findings.breach == Limit::processes) {
    // Those that filled the cgroup may have ended since.
    const std::uint64_t limit = inspection.limits.processes.value_or(0);
    return heaviest(inspection, residents, &Resident::threads,
                    limit - std::min(limit, findings.processes));
  }
  if (inspection.hit) return killed_by_kernel(inspection, residents);
  std::vector<Resident> working = residents;
  std::erase_if(working,
                [&](const Resident& each) { return inspection.spares.contains(each.job); });
  return heaviest(inspection, working, &Resident::memory, shared.bytes());
}

// Goes on until they are gone, since they may fork meanwhile. False if some outlast our patience.
bool evict(const Inspection& inspection, std::uint32_t offender, std::vector<Resident> residents) {
  const bool with_strays = !inspection.spares.contains(offender);
  const auto deadline = std::chrono::steady_clock::now() + time_to_die;
  while (true) {
    std::erase_if(residents, [&](const Resident& resident) {
      return resident.job != offender && (resident.job != no_job || !with_strays);
    });
    if (residents.empty()) return true;
    for (const Resident& resident : residents) kill(resident.pid, SIGKILL);
    if (std::chrono::steady_clock::now() > deadline) {
      return std::ranges::all_of(residents, &Resident::dying);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    residents = take_census(inspection.guest);
    assign_jobs(residents, inspection.jobs);
  }
}

// Files there outlive their makers, and would leave no room for the next cell.
bool make_room(const SharedMemory& shared, std::uint64_t limit) {
  shared.clear_above(limit / 4);
  return shared.bytes() <= limit / 2;
}

Findings measure(const Inspection& inspection, std::vector<Resident>& residents,
                 const SharedMemory& shared) {
  Findings findings{.breach = inspection.hit};
  for (const Resident& resident : residents) findings.processes += resident.threads;
  if (findings.breach) return findings;
  if (inspection.counts_processes && findings.processes > inspection.limits.processes) {
    findings.breach = Limit::processes;
  } else if (inspection.watches_memory()) {
    const std::uint64_t limit = inspection.limits.memory.value_or(0);
    findings.memory =
        measure_memory(residents, shared, inspection.spares.empty() ? limit : crowded_at(limit));
    if (inspection.measures_memory && findings.memory > limit) findings.breach = Limit::memory;
  }
  return findings;
}

// The copy of a worker that has just died has all of its pages to itself, and is about to be
// needed.
bool spares_are_in_the_way(const Inspection& inspection, std::vector<Resident>& census,
                           std::uint64_t used) {
  assign_jobs(census, inspection.jobs);
  const auto worker = std::ranges::find(census, inspection.active_job, &Resident::job);
  const bool gone = worker == census.end() || worker->dying || worker->memory == 0;
  if (gone && inspection.jobs.contains(inspection.active_job)) return false;
  return are_a_burden(inspection.spares, census, used, inspection.limits.memory.value_or(0));
}

// Drops spares, oldest first, for as long as memory is short and they hold enough of it to matter.
Findings measure_after_relief(const Inspection& inspection, std::vector<Resident>& residents,
                              const SharedMemory& shared) {
  const std::uint64_t limit = inspection.limits.memory.value_or(0);
  for (auto spare = inspection.spares.begin();; ++spare) {
    std::vector<Resident> census = residents = take_census(inspection.guest);
    const Findings findings = measure(inspection, residents, shared);
    if (spare == inspection.spares.end() || findings.memory <= crowded_at(limit)) return findings;
    // Both before and after the measuring, since a worker may grow or shrink by much meanwhile.
    const std::uint64_t used = findings.memory - std::min(findings.memory, shared.bytes());
    if (!spares_are_in_the_way(inspection, census, used)) return findings;
    census = take_census(inspection.guest);
    if (!spares_are_in_the_way(inspection, census, used)) return findings;
    evict(inspection, spare->first, std::move(census));
  }
}

}  // namespace

Findings inspect(const Inspection& inspection) {
  const SharedMemory shared(inspection.guest.pid, inspection.memory_paths);
  if (!is_alive(inspection.guest))
    return {.breach = inspection.hit, .offender = inspection.active_job};
  std::vector<Resident> residents;
  Findings findings = measure_after_relief(inspection, residents, shared);
  if (findings.breach == Limit::memory && !inspection.hit && residents.size() > 1) {
    // Shares of a page add up to more than the page if its holders end while they are counted.
    findings = measure_after_relief(inspection, residents, shared);
  }
  if (!findings.breach) return findings;

  assign_jobs(residents, inspection.jobs);
  findings.offender = find_offender(inspection, findings, residents, shared);
  if (findings.breach == Limit::memory && inspection.spares.contains(findings.offender)) {
    return {.memory = inspection.limits.memory.value_or(0), .processes = findings.processes};
  }
  findings.beyond_repair = !evict(inspection, findings.offender, std::move(residents)) ||
                           (findings.breach == Limit::memory &&
                            !make_room(shared, inspection.limits.memory.value_or(0)));
  return findings;
}

}  // namespace sandcell::runner
