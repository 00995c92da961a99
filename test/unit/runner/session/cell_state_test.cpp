#include "runner/session/cell_state.hpp"

#include "catch.hpp"

using namespace sandcell::runner;
using enum Report::Kind;

TEST_CASE("An interrupt that comes before the cell begins is held back until then") {
  CellState cell;
  cell.on_submitted();
  CHECK_FALSE(cell.request_interrupt());
  CHECK(cell.on_report(began));
}

TEST_CASE("An interrupt that comes after the cell is over signals nothing") {
  CellState cell;
  cell.on_submitted();
  CHECK_FALSE(cell.on_report(began));
  CHECK_FALSE(cell.on_report(succeeded));
  CHECK_FALSE(cell.request_interrupt());
}

TEST_CASE("Input and interrupts both end a wait for input") {
  CellState cell;
  cell.on_submitted();
  CHECK_FALSE(cell.on_report(began));
  CHECK_FALSE(cell.on_report(wants_input));
  CHECK(cell.phase() == CellState::Phase::reading);
  SECTION("input") { cell.on_input(); }
  SECTION("interrupt") { CHECK(cell.request_interrupt()); }
  CHECK(cell.phase() == CellState::Phase::running);
}

TEST_CASE("A report out of turn is refused") {
  CellState cell;
  cell.on_submitted();
  CHECK_THROWS_AS(cell.on_report(succeeded), BadFrame);
  CHECK_FALSE(cell.on_report(began));
  CHECK_THROWS_AS(cell.on_report(began), BadFrame);
}

TEST_CASE("While a checkpoint wakes, the cell is not over, signals nothing and takes no report") {
  CellState cell;
  cell.on_submitted();
  CHECK_FALSE(cell.on_report(began));
  cell.on_restoring();
  CHECK_FALSE(cell.over());
  CHECK_FALSE(cell.request_interrupt());
  CHECK_THROWS_AS(cell.on_report(succeeded), BadFrame);
}
