#include "runner/session/cell_state.hpp"

namespace sandcell::runner {

bool CellState::request_interrupt() {
  if (over()) return false;
  interrupt_requested_ = true;
  if (phase_ < Phase::running) return false;
  phase_ = Phase::running;
  return true;
}

bool CellState::on_report(Report::Kind report) {
  using enum Report::Kind;
  if (over() || phase_ < Phase::submitted || (report == began) != (phase_ == Phase::submitted)) {
    throw BadFrame("a message out of turn");
  }
  switch (report) {
    case began:
      phase_ = Phase::running;
      return interrupt_requested_;
    case image:
    case question:
    case answer:
      break;
    case wants_input:
      phase_ = Phase::reading;
      break;
    case got_input:
      phase_ = Phase::running;
      break;
    case succeeded:
      phase_ = Phase::succeeded;
      break;
    case failed:
      phase_ = Phase::failed;
      break;
    case interrupted:
      phase_ = Phase::interrupted;
      break;
  }
  return false;
}

void CellState::on_input() {
  if (phase_ == Phase::reading) phase_ = Phase::running;
}

}  // namespace sandcell::runner
