#pragma once

#include "runner/session/frames.hpp"

namespace sandcell::runner {

// The life of one cell as a state machine without I/O: events in, "send SIGINT now" out.
class CellState {
 public:
  enum class Phase {
    preparing,
    restoring,  // A checkpoint is waking: for an undo, or after the cell's worker has died.
    submitted,
    running,
    reading,
    succeeded,
    failed,
    interrupted,
    withheld,  // Its requirements or the start-up code failed.
    died,
    abandoned,
  };

  Phase phase() const { return phase_; }
  bool over() const { return phase_ > Phase::reading; }
  bool interrupt_requested() const { return interrupt_requested_; }

  // Both return whether the worker must be signalled now. A worker that has not begun the cell
  // would ignore the signal or die of it, so an early interrupt is held back.
  [[nodiscard]] bool request_interrupt();
  [[nodiscard]] bool on_report(Report::Kind report);  // Throws BadFrame if it is out of turn.

  void on_input();
  void on_restoring() { phase_ = Phase::restoring; }
  void on_restored() { phase_ = Phase::preparing; }
  void on_submitted() { phase_ = Phase::submitted; }
  void end(Phase phase) { phase_ = phase; }

 private:
  Phase phase_ = Phase::preparing;
  bool interrupt_requested_ = false;
};

}  // namespace sandcell::runner
