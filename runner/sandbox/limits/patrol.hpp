#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "os/loop/watch.hpp"

namespace sandcell::runner {

// The one timer that all sandboxes share. Visits that are due at about the same time share a
// wake-up, so many idle sandboxes cost little more than one.
class Patrol {
 public:
  // Lives for as long as somebody holds it.
  static std::shared_ptr<Patrol> shared();

  // Calls `visit` once, within `delay`.
  void schedule(os::Clock::duration delay, std::function<void()> visit);

  // Counters of the whole machine, or 0 if unknown. No sandbox can have grown by more than they
  // have, so an idle one need not be looked at. The visits of one round share one reading.
  std::uint64_t last_pid();
  std::uint64_t bytes_ever_allocated();

 private:
  void arm();
  void make_round();

  std::multimap<os::Clock::time_point, std::function<void()>> visits_;
  os::Timer timer_;
  bool in_round_ = false;
  std::optional<std::uint64_t> last_pid_;
  std::optional<std::uint64_t> allocated_;
};

}  // namespace sandcell::runner
