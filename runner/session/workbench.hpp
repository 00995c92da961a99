#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runner/output/transcript.hpp"
#include "runner/refusals/refusals.hpp"
#include "runner/session/cell_state.hpp"
#include "runner/session/checkpoints.hpp"
#include "runner/session/questions.hpp"
#include "runner/session/recorder.hpp"
#include "runner/session/session.hpp"
#include "runner/session/session_setup.hpp"
#include "runner/session/workers.hpp"

namespace sandcell::runner {

// Takes one request at a time through its steps (undo, requirements, start-up code, the cell) and
// keeps the output so far. It never waits: it acts at once and calls `changed` when the state
// moves.
class Workbench {
 public:
  // Throws if the session's storage cannot be made. The recorder must outlive this.
  Workbench(std::shared_ptr<const SessionSetup> setup, Recorder& recorder,
            std::function<void()> changed);
  Workbench(const Workbench&) = delete;
  Workbench& operator=(const Workbench&) = delete;

  // The cell that is not over yet, if any.
  std::shared_ptr<const CellState> running() const { return cell_; }

  // Starts the sandbox and the worker as needed. No cell may be running.
  std::shared_ptr<const CellState> run(Request request);

  void give_input(const std::string& text);
  void interrupt();
  // The worker that a second interrupt would kill, if its checkpoint makes that safe.
  std::optional<policy::Language> stoppable_worker();

  // Saves the state now, unless a cell is running.
  void checkpoint();

  // Whether a checkpoint is waking, so that a notice is still to come.
  bool restoring() const { return workers_.waking(); }

  // Kills every process. Temporary files and requirements stay.
  void stop();

  // Whether the console has said that it is blocked on input.
  bool prompts_for_input();
  // Whether any process is, which takes a look through /proc.
  bool blocked_on_input();

  const Packages& packages() const { return packages_; }

  void add_notice(std::string text);
  std::vector<Part> take_output();

  // Whether a worker has died since the last call of this.
  bool take_death() { return std::exchange(death_, false); }

 private:
  void advance();
  void prepare();
  void on_prepared(bool announce, const std::string& conflicts);
  void submit(const Cell& cell);
  void end_cell(CellState::Phase phase);

  Worker* current_worker() { return host_ ? workers_.find(*host_) : nullptr; }
  void on_printed(std::string_view text);
  void resume_output();
  void explain_refusals();
  std::optional<std::filesystem::path> current_directory();
  void on_report(policy::Language language, Report report);
  void on_cell_over(Worker& worker);

  // In workbench_recovery.cpp.
  void undo();
  void hold();
  void resume();
  void on_death(std::optional<policy::Language> language, const std::string& cause);
  void force_stop();
  void announce(const Checkpoints::Restored& restored);
  void roll_back(const Checkpoints::Restored& restored);
  void lose_state(std::optional<policy::Language> language);

  std::shared_ptr<const SessionSetup> setup_;
  Recorder& recorder_;
  std::function<void()> changed_;
  std::shared_ptr<Storage> storage_;
  Transcript transcript_;
  Refusals refusals_;
  Packages packages_;
  Workers workers_;
  Checkpoints checkpoints_;
  Questions questions_;

  std::shared_ptr<CellState> cell_;
  Request left_;                             // The steps of the request that have not begun.
  std::optional<policy::Language> host_;     // The worker that was last given code.
  std::optional<policy::Language> started_;  // The worker that has run the start-up code.
  std::string advice_;                       // For when the cell is over.
  int cells_ = setup_->cells_before;
  std::uint64_t cell_began_ = 0;
  std::size_t idle_output_ = 0;
  std::optional<os::Timer> held_;  // While the request waits for a checkpoint to wake.
  std::optional<os::Timer> last_chance_;
  bool forced_ = false;  // The cell's worker was killed for ignoring interrupts.
  bool death_ = false;
};

}  // namespace sandcell::runner
