#pragma once

#include <functional>
#include <optional>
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
  void pause();
  void resume();

 private:
  int fd() const { return watch_ ? watch_->fd() : resting_.get(); }
  void watch(os::Fd read_end);
  void on_readable();
  void rest();
  std::size_t read_block();
  void read_present();

  std::optional<os::Watch> watch_;
  os::Fd resting_;  // The pipe, while it is not watched.
  os::Timer rest_;
  int trickles_ = 0;
  bool paused_ = false;
  Sink sink_;
  TextCleaner cleaner_;
};

}  // namespace sandcell::runner
