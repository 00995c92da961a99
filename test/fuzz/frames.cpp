#include "runner/session/frames.hpp"

#include <cstdint>

#include "runner/session/cell_state.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sandcell::runner;
  FrameReader reader;
  CellState cell;
  cell.on_submitted();
  reader.feed({reinterpret_cast<const char*>(data), size});
  try {
    while (const auto report = reader.next()) static_cast<void>(cell.on_report(report->kind));
  } catch (const BadFrame&) {
    return 0;
  }
  return 0;
}
