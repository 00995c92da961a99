#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/loop/watch.hpp"
#include "recording/sink.hpp"
#include "runner/output/clipped_text.hpp"
#include "runner/session/cell_state.hpp"
#include "runner/session/session.hpp"

namespace sandcell::runner {

// Turns what happens in a session into entries, as it happens and whether or not a call collects
// it. A quick cell costs two batches: one when it begins and one when it ends.
class Recorder {
 public:
  // Without a sink it records nothing. The sink hears nothing before the first cell or note.
  explicit Recorder(std::unique_ptr<recording::Sink> sink);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  // A request runs the start-up code (number 0), its own cell, both or neither. Its note, and the
  // notices of its preparation, wait to be put around its own cell.
  void begin_request(std::string note);
  void begin_cell(int number, const Cell& cell, policy::Language host);
  void end_request(CellState::Phase phase);

  void add_note(std::string text);
  void add_text(std::string_view clean);
  void add_image(std::string_view png);
  void add_notice(const std::string& text);

  // That worker has died, or all have. One that was restored keeps its cells up to `last_kept`.
  void lose_variables(std::optional<policy::Language> host, int last_kept = -1);
  void close();

 private:
  // What may still be kept of a cell, or of the time between two.
  struct Allowance {
    ClippedText text;
    std::size_t images = 0;
    std::size_t image_bytes = 0;
    std::size_t omitted_images = 0;
    std::size_t notices = 0;
  };
  struct Preamble {
    std::string note;
    std::vector<recording::Entry> notices;
  };

  void end_cell(recording::Ending::Status status);
  void renew_allowance(std::size_t text_bytes);
  void release_preamble(std::optional<recording::Cell> cell);
  void queue_text(std::string_view text);
  void flush_soon();
  void flush();

  std::unique_ptr<recording::Sink> sink_;
  std::vector<recording::Entry> batch_;
  Allowance allowance_;
  std::optional<Preamble> preamble_;
  std::optional<os::Clock::time_point> cell_began_;
  std::map<policy::Language, std::vector<int>> cells_by_host_;  // Since each one started.
  os::Timer timer_;
  bool timer_set_ = false;
  bool begun_ = false;
};

}  // namespace sandcell::runner
