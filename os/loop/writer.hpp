#pragma once

#include <functional>

#include "os/fd.hpp"
#include "os/loop/outbox.hpp"
#include "os/loop/watch.hpp"

namespace sandcell::os {

// The writing end of a pipe with its backlog. Destroying it is the reader's end of input.
struct Writer {
  explicit Writer(Fd fd, std::function<void()> on_empty = {})
      : watch(std::move(fd)), outbox(watch, std::move(on_empty)) {}

  Watch watch;
  Outbox outbox;
};

}  // namespace sandcell::os
