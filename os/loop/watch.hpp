#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "os/fd.hpp"
#include "os/loop/loop.hpp"

// Callbacks from the event loop with one owner each. None is called after its owner is destroyed,
// and each may destroy its own owner.
namespace sandcell::os {

// Owns a descriptor and reports when it is ready. The callback does its own I/O. Waiting sets
// O_NONBLOCK, so do not watch a description that another process shares.
class Watch {
 public:
  explicit Watch(Fd fd);
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  int fd() const;

  // Calls back for as long as a read would not block, as at the end of the input.
  void while_readable(std::function<void()> callback);
  void stop_reading();

  // Calls back once, when a write would not block.
  void when_writable(std::function<void()> callback);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

class Timer {
 public:
  Timer();
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer();

  // Calls back once. Replaces an earlier request.
  void after(Clock::duration delay, std::function<void()> callback);
  void cancel();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// Calls back with the number of each of these signals that the process receives.
class Signals {
 public:
  Signals(const std::vector<int>& numbers, std::function<void(int)> callback);
  Signals(const Signals&) = delete;
  Signals& operator=(const Signals&) = delete;
  ~Signals();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace sandcell::os
