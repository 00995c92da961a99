#include "runner/session/history.hpp"

#include "catch.hpp"

using sandcell::runner::History;

TEST_CASE("A cell is named by its number and the start of its first line") {
  History history;
  CHECK(history.describe() == "its start");
  history.add(1, "\n  x = 1\n");
  CHECK(history.describe() == "its state after cell 1 `x = 1`");
  history.add(2, "x = 1\ny = 2");
  CHECK(history.describe() == "its state after cell 2 `x = 1...`");
  history.add(3, std::string(31, 'x') + "é");
  CHECK(history.describe() == "its state after cell 3 `" + std::string(31, 'x') + "...`");
}

TEST_CASE("A cell that reaches into a worker twice counts once") {
  History history;
  history.add(4, "r.a + r.b");
  history.add(4, "r.a + r.b");
  CHECK(history.size() == 1);
}

TEST_CASE("Start-up code that runs again does not hide the cells before it") {
  History history;
  history.add(4, "x");
  history.add(0, "y");
  CHECK(history.describe() == "its state after the start-up code");
  CHECK(history.highest() == 4);
}

TEST_CASE("Of many lost cells, the newest are named and the rest counted") {
  History history;
  history.add(1, "a");
  const History earlier = history;
  CHECK(history.describe_since(earlier).empty());
  for (int number = 2; number <= 9; ++number) history.add(number, "b");
  CHECK(
      history.describe_since(earlier) ==
      "cell 4 `b`, cell 5 `b`, cell 6 `b`, cell 7 `b`, cell 8 `b`, cell 9 `b`, and 2 before those");
}
