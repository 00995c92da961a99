// How a workbench goes back: after a death, on an undo, or from a cell that will not stop.

#include "runner/session/notices.hpp"
#include "runner/session/workbench.hpp"

namespace sandcell::runner {

using policy::Language;
using Phase = CellState::Phase;

void Workbench::hold() {
  cell_->on_restored();
  held_.emplace();
}

// From the event loop, since the next step may destroy the worker whose answer led here.
void Workbench::resume() {
  changed_();
  if (!held_) return;
  held_->after({}, [this] {
    held_.reset();
    advance();
  });
}

std::optional<Language> Workbench::stoppable_worker() {
  if (!cell_ || cell_->phase() < Phase::submitted) return std::nullopt;
  const auto language = questions_.serving() ? questions_.serving() : host_;
  return language && checkpoints_.covers(*language) ? language : std::nullopt;
}

void Workbench::force_stop() {
  last_chance_.reset();
  const auto language = stoppable_worker();
  Worker* const worker = language ? workers_.find(*language) : nullptr;
  if (worker == nullptr || worker->dying()) return;
  forced_ = language == host_;
  worker->kill("ignored two interrupts and was stopped");
}

void Workbench::undo() {
  const auto refuse = [this](const std::string& reason) {
    add_notice(not_undone_notice(reason, left_.has_work()));
    end_cell(left_.has_work() ? Phase::withheld : Phase::succeeded);
  };
  if (!checkpoints_.enabled()) return refuse("checkpoints is false in the settings");
  const auto language = checkpoints_.undoable();
  if (!language) return refuse("no cell has run since the last start or rollback");
  host_ = language;
  cell_->on_restoring();
  const bool kept = checkpoints_.undo([this, refuse, cell = cell_](const auto& restored) {
    if (cell != cell_) return;
    if (!restored) return refuse("the checkpoint failed to wake");
    announce(*restored);
    roll_back(*restored);
    if (cell_->interrupt_requested() && left_.has_work()) return end_cell(Phase::interrupted);
    hold();
    resume();
  });
  if (!kept) refuse("the state before the last cell was not kept");
}

void Workbench::on_death(std::optional<Language> language, const std::string& cause) {
  const bool was_running = cell_ && language == host_ && cell_->phase() != Phase::preparing;
  const bool forced = was_running && forced_;
  const Phase ending = forced ? Phase::interrupted : Phase::died;
  std::string notice = forced ? "interrupted: " : "worker died: ";
  notice += language ? policy::name_of(*language) + " " + cause : cause;
  death_ = death_ || !forced;

  // The cell ends once the copy is awake, so that its result tells the whole story.
  const auto on_woken = [this, ending, cell = was_running ? cell_ : nullptr](const auto& restored) {
    if (!restored) return;  // It died in turn, which came here first.
    announce(*restored);
    if (cell && cell == cell_) end_cell(ending);
    roll_back(*restored);
    resume();
  };
  if (language && checkpoints_.restore(*language, on_woken)) {
    add_notice(std::move(notice));
    if (!was_running) return;
    questions_.forget();
    packages_.cancel();
    left_ = {};
    return cell_->on_restoring();
  }
  if (language && checkpoints_.lost_copy(*language)) notice += lost_copy_clause;
  if (language) notice += fresh_start_clause(*language, questions_.held_sql(*language));
  add_notice(std::move(notice));
  if (!language || was_running) end_cell(ending);
  lose_state(language);
  resume();
}

void Workbench::announce(const Checkpoints::Restored& restored) {
  add_notice(restored_notice(restored, questions_.held_sql(restored.language)));
}

void Workbench::roll_back(const Checkpoints::Restored& restored) {
  if (restored.state.size() == 0) return lose_state(restored.language);
  questions_.on_restored(restored.language, restored.state.highest());
  recorder_.lose_variables(restored.language, restored.state.highest());
}

void Workbench::lose_state(std::optional<Language> language) {
  checkpoints_.forget(language);
  questions_.on_death(language);
  recorder_.lose_variables(language);
  if (!language || language == started_) started_.reset();
}

}  // namespace sandcell::runner
