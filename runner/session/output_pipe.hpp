#pragma once

#include <functional>
#include <string_view>

#include "os/fd.hpp"
#include "os/loop/watch.hpp"
#include "runner/output/text_cleaner.hpp"

namespace sandcell::runner {

// Reads a process's stdout and stderr as they come, and passes on clean text.
class OutputPipe {
 public:
  using Sink = std::function<void(std::string_view)>;

  OutputPipe(os::Fd read_end, Sink sink);

  // Passes on what the pipe holds now, and no more: a thread may print for ever.
  void catch_up();

  // As catch_up(), at the end of a cell or a process.
  void finish();

  // While paused, the writers block once the pipe is full.
  void pause() { pipe_.stop_reading(); }
  void resume();

 private:
  std::size_t read_block();
  void read_present();

  os::Watch pipe_;
  Sink sink_;
  TextCleaner cleaner_;
};

}  // namespace sandcell::runner
