#include "runner/session/output_pipe.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <string>

#include "runner/session/input_pipe.hpp"

namespace sandcell::runner {
namespace {

// A loop that prints would wake the server for each line, which slows both. After a run of small
// reads, lines are left to gather. Nothing waits for that: a result reads what is there.
constexpr std::size_t trickle = 4096;
constexpr int most_trickles = 8;
constexpr std::chrono::milliseconds time_to_gather{1};

}  // namespace

OutputPipe::OutputPipe(os::Fd read_end, Sink sink) : sink_(std::move(sink)) {
  os::set_nonblocking(read_end.get());
  watch(std::move(read_end));
}

void OutputPipe::pause() {
  paused_ = true;
  if (watch_) watch_->stop_reading();
}

void OutputPipe::resume() {
  paused_ = false;
  if (watch_) watch_->while_readable([this] { on_readable(); });
}

void OutputPipe::watch(os::Fd read_end) {
  watch_.emplace(std::move(read_end));
  if (!paused_) resume();
}

void OutputPipe::on_readable() {
  const std::size_t count = read_block();
  trickles_ = count > 0 && count < trickle ? trickles_ + 1 : 0;
  if (trickles_ == most_trickles) rest();
}

// The watch itself must go: each write wakes the loop while there is one, reading or not.
void OutputPipe::rest() {
  trickles_ = 0;
  resting_.reset(::fcntl(fd(), F_DUPFD_CLOEXEC, 0));
  if (!resting_) return;
  watch_.reset();
  rest_.after(time_to_gather, [this] { watch(std::move(resting_)); });
}

void OutputPipe::catch_up() {
  read_present();
  std::string clean;
  cleaner_.flush(clean);
  sink_(clean);
}

void OutputPipe::finish() {
  read_present();
  std::string clean;
  cleaner_.finish(clean);
  sink_(clean);
}

std::size_t OutputPipe::read_block() {
  static std::array<char, 65536> block;  // One thread reads for all sessions.
  const ssize_t count = ::read(fd(), block.data(), block.size());
  if (count == 0 && watch_) watch_->stop_reading();
  if (count <= 0) return 0;
  std::string clean;
  cleaner_.feed({block.data(), static_cast<std::size_t>(count)}, clean);
  sink_(clean);
  return static_cast<std::size_t>(count);
}

void OutputPipe::read_present() {
  trickles_ = 0;
  std::size_t left = bytes_in_pipe(fd());
  while (left > 0) {
    const std::size_t count = read_block();
    left = count == 0 ? 0 : left - std::min(left, count);
  }
}

}  // namespace sandcell::runner
