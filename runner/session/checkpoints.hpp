#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/loop/watch.hpp"
#include "runner/session/history.hpp"
#include "runner/session/workers.hpp"

namespace sandcell::runner {

// Decides when a worker is copied, which copies are kept, and which one takes its place.
class Checkpoints {
 public:
  // What became of a worker.
  struct Restored {
    policy::Language language;
    History state;              // The cells that it has now.
    std::string lost;           // Names the ones that it had besides.
    std::string remarks;        // Its own words on what did not survive.
    bool peer_went_on = false;  // The other worker keeps what those cells may have assigned there.
  };
  // Gets nothing if the copy did not wake. Not called once the workers have been stopped.
  using Done = std::function<void(const std::optional<Restored>&)>;

  Checkpoints(bool enabled, Workers& workers) : enabled_(enabled), workers_(workers) {}

  bool enabled() const { return enabled_; }

  // The cell runs in `host`. It may also reach into the other worker.
  void begin_cell(policy::Language host, int number, std::string_view code);
  void reach(policy::Language peer);

  // No cell runs any more.
  void on_idle();
  // Copies each worker that has changed since it was last copied. No cell may be running.
  void take();

  // Whether the worker's death would leave something to go on from, or nothing to lose.
  bool covers(policy::Language language);

  // The worker has died. Returns false, and never calls back, if there is no copy.
  bool restore(policy::Language language, Done done);

  // Whether there would have been a copy, had it not been killed.
  bool lost_copy(policy::Language language) { return lineages_[language].lost_copy; }

  // Where the last cell ran, unless it has been rolled back already.
  std::optional<policy::Language> undoable() const;

  // Returns false, and never calls back, if the state before the last cell was not kept.
  bool undo(Done done);

  // That worker's state is gone for good, or every worker's.
  void forget(std::optional<policy::Language> language);

 private:
  struct Checkpoint {
    History history;
    std::shared_ptr<PausedCopy> copy;
  };
  struct Lineage {
    History history;
    std::vector<Checkpoint> checkpoints;   // Oldest first.
    std::optional<History> before_waking;  // Until a copy has woken, which may take two tries.
    bool lost_copy = false;                // One has been killed since the last was made.
  };
  struct LastCell {
    policy::Language host;
    int number = 0;
    std::string opening;
    History before;
    bool was_first = false;  // A fresh worker, with its start-up code, is the state before it.
    bool reached_peer = false;
  };

  void take(policy::Language language);
  Restored describe_return(policy::Language language, const History& state);
  void prune(policy::Language language);
  bool wake(policy::Language language, const Checkpoint& checkpoint, Done done);

  bool enabled_;
  Workers& workers_;
  std::map<policy::Language, Lineage> lineages_;
  std::optional<LastCell> last_;
  std::optional<os::Clock::time_point> cell_began_;
  int wakings_ = 0;  // Since the last cell began.
  os::Clock::duration unsaved_work_{};
  os::Timer timer_;
};

}  // namespace sandcell::runner
