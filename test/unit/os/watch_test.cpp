#include "os/loop/watch.hpp"

#include <array>
#include <optional>

#include "catch.hpp"
#include "os/loop/loop.hpp"

namespace sandcell::os {

TEST_CASE("a new watch is not told of input that was for one just destroyed") {
  std::array<Pipe, 2> ready{make_pipe(), make_pipe()};
  Pipe silent = make_pipe();
  std::array<std::optional<Watch>, 2> watches;
  std::optional<Watch> successor;
  Timer end;
  bool misled = false;

  // Both events are fetched together, and the first to be handled replaces the other's watch.
  for (std::size_t i = 0; i < 2; ++i) {
    watches.at(i).emplace(std::move(ready.at(i).read)).while_readable([&, i] {
      watches.at(1 - i).reset();
      successor.emplace(std::move(silent.read)).while_readable([&] { misled = true; });
      watches.at(i).reset();
      end.after({}, [&] { successor.reset(); });
    });
    write_all(ready.at(i).write.get(), "x");
  }
  run_loop();

  CHECK_FALSE(misled);
}

}  // namespace sandcell::os
