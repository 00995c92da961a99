#include "runner/session/output_pipe.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <string>

#include "runner/session/input_pipe.hpp"

namespace sandcell::runner {

OutputPipe::OutputPipe(os::Fd read_end, Sink sink)
    : pipe_(std::move(read_end)), sink_(std::move(sink)) {
  os::set_nonblocking(pipe_.fd());
  resume();
}

void OutputPipe::resume() {
  pipe_.while_readable([this] { read_block(); });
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
  const ssize_t count = ::read(pipe_.fd(), block.data(), block.size());
  if (count == 0) pipe_.stop_reading();
  if (count <= 0) return 0;
  std::string clean;
  cleaner_.feed({block.data(), static_cast<std::size_t>(count)}, clean);
  sink_(clean);
  return static_cast<std::size_t>(count);
}

void OutputPipe::read_present() {
  std::size_t left = bytes_in_pipe(pipe_.fd());
  while (left > 0) {
    const std::size_t count = read_block();
    left = count == 0 ? 0 : left - std::min(left, count);
  }
}

}  // namespace sandcell::runner
