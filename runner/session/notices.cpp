#include "runner/session/notices.hpp"

#include <algorithm>

namespace sandcell::runner {
namespace {

using policy::Language;
using Phase = CellState::Phase;

bool needs_no_done(const Outcome& outcome) {
  return std::ranges::any_of(
             outcome.parts,
             [](const Part& part) { return !std::holds_alternative<Notice>(part); }) ||
         has_notice(outcome, "prepared") || has_notice(outcome, "restored") ||
         has_notice(outcome, "not undone");
}

}  // namespace

bool has_notice(const Outcome& outcome, std::string_view start) {
  return std::ranges::any_of(outcome.parts, [&](const Part& part) {
    const auto* notice = std::get_if<Notice>(&part);
    return notice != nullptr && notice->text.starts_with(start);
  });
}

std::string busy_notice(bool waits_for_input) {
  return waits_for_input
             ? "busy: an earlier cell is waiting for input. Nothing ran. Send stdin alone, or "
               "control \"interrupt\""
             : "busy: an earlier cell is still running. Nothing ran. Call with no code to wait for "
               "it, or stop it with control \"interrupt\" or \"restart\"";
}

std::string unfinished_notice(const Unfinished& cell) {
  if (cell.preparing) {
    return "running: preparing packages (" + *cell.preparing +
           "). Call again with no code to wait, or send control \"interrupt\"";
  }
  if (cell.restoring) return "running: going back to a checkpoint. Call again with no code to wait";
  if (cell.reading) return "waiting for stdin: send stdin, ending with a newline";
  if (!cell.interrupted) {
    return "running: call again with no code to wait, or send control \"interrupt\"";
  }
  return std::string("running: not stopped by the interrupt yet. Call again to wait, or ") +
         (cell.stoppable ? "interrupt again to go back to the last checkpoint"
                         : "send control \"restart\"");
}

void tell_ending(Phase phase, bool session_closed, Outcome& outcome) {
  switch (phase) {
    case Phase::withheld:
      outcome.is_error = true;
      if (outcome.parts.empty()) outcome.add_notice("the cell did not run");
      break;
    case Phase::interrupted:
      if (!has_notice(outcome, "interrupted")) outcome.add_notice(interrupted_notice);
      break;
    case Phase::died:
      outcome.is_error = true;
      if (!has_notice(outcome, "worker died")) outcome.add_notice("worker died");
      break;
    case Phase::abandoned:
      outcome.is_error = session_closed;
      outcome.add_notice(session_closed ? "session closed while this cell ran" : restarted_notice);
      break;
    default:
      if (!needs_no_done(outcome)) outcome.add_notice("done");
  }
}

std::string restored_notice(const Checkpoints::Restored& restored, bool held_sql) {
  const bool is_python = restored.language == Language::python;
  std::string notice = "restored: " + policy::name_of(restored.language) +
                       (held_sql && is_python ? ", with the default SQL database," : "") +
                       " is back at " + restored.state.describe() + ". ";
  if (!restored.lost.empty()) notice += "Lost: " + restored.lost + ". ";
  notice += "Files";
  if (restored.peer_went_on) notice += is_python ? " and R's variables" : " and Python's variables";
  notice += " were not rolled back";
  return restored.remarks.empty() ? notice : notice + ". " + restored.remarks;
}

std::string not_undone_notice(const std::string& reason, bool cell_withheld) {
  return "not undone: " + reason + ". Nothing changed" + (cell_withheld ? ", and nothing ran" : "");
}

std::string fresh_start_clause(Language language, bool held_sql) {
  return ". The next cell starts a fresh " + policy::name_of(language) + ", without the variables" +
         (held_sql ? " or SQL tables" : "");
}

}  // namespace sandcell::runner
