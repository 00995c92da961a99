#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "os/loop/watch.hpp"

namespace sandcell::os {

// Writes to a non-blocking descriptor at once, and keeps what does not fit until it does. The
// owner bounds it by looking at pending(). Must not outlive the watch; destroy the two together.
class Outbox {
 public:
  // `on_empty` is called from the loop when a backlog has been written or has failed.
  explicit Outbox(Watch& target, std::function<void()> on_empty = {})
      : target_(target), on_empty_(std::move(on_empty)) {}

  void write(std::string_view bytes);
  void discard();
  std::size_t pending() const { return backlog_.size() - written_; }
  bool failed() const { return failed_; }  // The reader is gone; writes are dropped.

 private:
  std::size_t write_now(std::string_view bytes);
  void await_room();
  void resume();

  Watch& target_;
  std::function<void()> on_empty_;
  std::string backlog_;
  std::size_t written_ = 0;
  bool awaiting_room_ = false;
  bool failed_ = false;
};

}  // namespace sandcell::os
