#include "runner/sandbox/limits/limiter.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "os/loop/loop.hpp"
#include "runner/sandbox/limits/spares.hpp"

namespace sandcell::runner {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds shortest_pause{10};
constexpr milliseconds longest_pause{600};
constexpr milliseconds pause_between_counts{150};
// Making one takes two processes, and must leave some for the cells.
constexpr std::uint64_t room_for_spare = 8;
constexpr std::uint64_t fastest_growth = 4U << 20U;  // Bytes a millisecond.

std::uint64_t headroom(std::optional<std::uint64_t> limit, std::uint64_t used) {
  return limit > used ? limit.value_or(0) - used : 0;
}

// Of a counter. Unbounded if it is unknown, or has wrapped round.
std::uint64_t rise(std::uint64_t from, std::uint64_t to) {
  return from == 0 || to < from ? UINT64_MAX : to - from;
}

// A failed look, as when descriptors run out, is made up for by the next.
Findings try_to_inspect(const Inspection& inspection) {
  try {
    return inspect(inspection);
  } catch (const std::exception&) {
    return {.memory = inspection.limits.memory.value_or(0), .processes = UINT64_MAX};
  }
}

}  // namespace

Limiter::Limiter(const policy::Policy& policy, std::function<void(std::string)> on_beyond_repair)
    : kernel_(policy), on_beyond_repair_(std::move(on_beyond_repair)) {
  next_.limits = policy.enforced ? policy.limits : policy::Limits{.processes = std::nullopt};
  next_.measures_memory = next_.limits.memory && !kernel_.holds(Limit::memory);
  next_.counts_processes = next_.limits.processes && !kernel_.holds(Limit::processes);
}

void Limiter::start(pid_t guest, const std::vector<std::filesystem::path>& memory_paths) {
  if (!next_.limits.memory && !next_.limits.processes) return;
  const auto found = look_at(guest);
  if (!found) return;  // The sandbox has died already.
  next_.guest = {guest, found->parent};
  if (next_.limits.memory) next_.memory_paths = memory_paths;
  kernel_.cap_forks(guest);
  schedule_visit();
}

void Limiter::stop() {
  stopped_ = true;
  waiting_.clear();
}

void Limiter::add_job(std::uint32_t job, const std::vector<int>& descriptors) {
  if (const auto spare = next_.spares.extract(job)) withdraw_from_kernel(spare.mapped());
  note_streams(job, descriptors);
  activate(job);
}

void Limiter::add_spare(std::uint32_t job, pid_t pid, int stream) {
  // Whoever reported it may be long gone, and its number be that of a process on the host.
  if (const auto found = look_at(pid); !found || found->parent != next_.guest.pid) pid = 0;
  offer_to_kernel(pid, kernel_.holds(Limit::memory));
  note_streams(job, {stream});
  next_.spares.emplace(job, pid);
  // The visit that is due may have been planned for a sandbox whose memory needed no watching.
  if (next_.watches_memory() && !next_.measures_memory && !inspecting_) begin_inspection();
}

// Making a copy must not be what takes a session over its limit.
bool Limiter::has_room_for_spare() const {
  if (!next_.limits.processes) return true;
  std::uint64_t threads = room_for_spare;
  for (const Resident& resident : take_census(next_.guest)) threads += resident.threads;
  return threads <= next_.limits.processes;
}

void Limiter::note_streams(std::uint32_t job, const std::vector<int>& descriptors) {
  auto& streams = next_.jobs[job];
  for (const int descriptor : descriptors) {
    struct stat file{};
    if (fstat(descriptor, &file) == 0) streams.insert({file.st_dev, file.st_ino});
  }
}

void Limiter::remove_job(std::uint32_t job) {
  next_.spares.erase(job);
  next_.jobs.erase(job);
  charges_.erase(job);
}

void Limiter::settle(std::function<void()> then) {
  if (!inspecting_ && !has_cause()) return then();
  waiting_.push_back(std::move(then));
  if (!inspecting_) begin_inspection();
}

std::string Limiter::charge_against(std::uint32_t job) const {
  const auto found = charges_.find(job);
  return found == charges_.end() ? "" : found->second;
}

// The checks that are cheap enough for the event loop.
bool Limiter::has_cause() {
  if (!next_.hit) next_.hit = kernel_.newly_hit();
  if (next_.hit) return true;
  return next_.counts_processes && rise(pid_at_last_, patrol_->last_pid()) >
                                       headroom(next_.limits.processes, last_.processes);
}

void Limiter::visit() {
  visit_due_ = os::Clock::time_point::max();
  if (stopped_ || inspecting_) return;
  const std::uint64_t growth =
      next_.watches_memory() ? rise(allocated_at_last_, patrol_->bytes_ever_allocated()) : 0;
  if (has_cause() || growth > memory_left(0) / 2) {
    return begin_inspection();
  }
  schedule_visit(growth);
}

// Soon enough that the memory that is left cannot have been used up.
void Limiter::schedule_visit(std::uint64_t growth) {
  milliseconds pause = next_.counts_processes ? pause_between_counts : longest_pause;
  if (next_.watches_memory()) {
    const milliseconds to_fill(memory_left(growth) / fastest_growth);
    pause = std::clamp(to_fill, shortest_pause, pause);
  }
  const auto due = os::Clock::now() + pause;
  if (visit_due_ <= due) return;
  visit_due_ = due;
  patrol_->schedule(pause, [weak = weak_from_this(), due] {
    if (const auto self = weak.lock(); self && self->visit_due_ == due) self->visit();
  });
}

// Until something has to go, which is a spare if they hold enough.
std::uint64_t Limiter::memory_left(std::uint64_t growth) const {
  const std::uint64_t limit = next_.limits.memory.value_or(0);
  return headroom(next_.spares.empty() ? limit : crowded_at(limit), last_.memory + growth);
}

void Limiter::begin_inspection() {
  inspecting_ = true;
  has_cause();
  if (next_.counts_processes) pid_at_last_ = patrol_->last_pid();
  if (next_.watches_memory()) allocated_at_last_ = patrol_->bytes_ever_allocated();
  const auto findings = std::make_shared<Findings>();
  os::off_thread([inspection = next_, findings] { *findings = try_to_inspect(inspection); },
                 [weak = weak_from_this(), findings, waiters = std::exchange(waiting_, {})] {
                   if (const auto self = weak.lock()) self->end_inspection(*findings, waiters);
                 });
  next_.hit.reset();
}

void Limiter::end_inspection(const Findings& findings,
                             const std::vector<std::function<void()>>& waiters) {
  last_ = findings;
  fresh_breach_ = findings.breach ? describe_breach(*findings.breach, next_.limits) : "";
  if (findings.breach) {
    kernel_.newly_hit();  // What the offender ran into as it died is nobody else's fault.
    if (next_.jobs.contains(findings.offender)) charges_.emplace(findings.offender, fresh_breach_);
  }
  if (findings.beyond_repair && !stopped_) on_beyond_repair_(fresh_breach_);
  for (const auto& waiter : waiters) {
    if (!stopped_) waiter();
  }
  inspecting_ = false;
  if (stopped_) return;
  if (waiting_.empty()) return schedule_visit();
  begin_inspection();
}

}  // namespace sandcell::runner
