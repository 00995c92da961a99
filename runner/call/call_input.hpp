#pragma once

#include <optional>
#include <string_view>

#include "os/fd.hpp"
#include "os/loop/outbox.hpp"
#include "os/loop/watch.hpp"

namespace sandcell::runner {

// Writes all of a command's standard input without blocking, and then ends it.
class CallInput {
 public:
  CallInput(os::Fd write_end, std::string_view bytes);

 private:
  struct Writer {
    Writer(os::Fd fd, std::function<void()> on_empty)
        : watch(std::move(fd)), outbox(watch, std::move(on_empty)) {}
    os::Watch watch;
    os::Outbox outbox;
  };

  std::optional<Writer> writer_;
};

}  // namespace sandcell::runner
