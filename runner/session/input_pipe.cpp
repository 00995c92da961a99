#include "runner/session/input_pipe.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <string>

namespace sandcell::runner {
namespace {

constexpr std::size_t most_unread = 16U << 20U;

}  // namespace

std::size_t bytes_in_pipe(int fd) {
  int count = 0;
  return ::ioctl(fd, FIONREAD, &count) == 0 ? static_cast<std::size_t>(count) : 0;
}

InputPipe::InputPipe() {
  os::Pipe pipe = os::make_pipe();
  read_end_ = std::move(pipe.read);
  os::set_nonblocking(pipe.write.get());
  open_writer(std::move(pipe.write));
}

bool InputPipe::write(std::string_view text) {
  if (ended_ || !writer_ || writer_->outbox.pending() > most_unread) return false;
  used_ = true;
  ended_ = text.ends_with('\x04');
  if (ended_) text.remove_suffix(1);
  writer_->outbox.write(text);
  close_if_ended();
  return true;
}

void InputPipe::reset() {
  if (!std::exchange(used_, false)) return;
  ended_ = false;
  if (writer_) {
    writer_->outbox.discard();
  } else {
    open_writer(os::reopen(read_end(), O_WRONLY | O_NONBLOCK));
  }
  std::string unread(bytes_in_pipe(read_end()), '\0');
  if (unread.empty()) return;
  // The worker shares read_end_ and may read at the same time, so this needs its own flags.
  const os::Fd reader = os::reopen(read_end(), O_RDONLY | O_NONBLOCK);
  [[maybe_unused]] const ssize_t dropped = ::read(reader.get(), unread.data(), unread.size());
}

bool InputPipe::starved() const {
  return writer_ && writer_->outbox.pending() == 0 && bytes_in_pipe(read_end()) == 0;
}

void InputPipe::open_writer(os::Fd fd) {
  writer_.emplace(std::move(fd), [this] { close_if_ended(); });
}

void InputPipe::close_if_ended() {
  if (ended_ && writer_ && writer_->outbox.pending() == 0) writer_.reset();
}

}  // namespace sandcell::runner
