#include "os/loop/outbox.hpp"

#include <unistd.h>

#include <cerrno>

namespace sandcell::os {

void Outbox::write(std::string_view bytes) {
  if (pending() == 0) bytes.remove_prefix(write_now(bytes));
  if (bytes.empty() || failed_) return;
  // Without this, a backlog that never quite empties would grow for ever.
  if (written_ > backlog_.size() / 2) backlog_.erase(0, std::exchange(written_, 0));
  backlog_ += bytes;
  await_room();
}

void Outbox::discard() {
  std::string().swap(backlog_);
  written_ = 0;
}

std::size_t Outbox::write_now(std::string_view bytes) {
  std::size_t total = 0;
  while (total < bytes.size() && !failed_) {
    const ssize_t count = ::write(target_.fd(), bytes.data() + total, bytes.size() - total);
    if (count >= 0) {
      total += static_cast<std::size_t>(count);
    } else if (errno == EAGAIN) {
      break;
    } else if (errno != EINTR) {
      failed_ = true;
    }
  }
  return total;
}

void Outbox::await_room() {
  if (!std::exchange(awaiting_room_, true)) target_.when_writable([this] { resume(); });
}

void Outbox::resume() {
  awaiting_room_ = false;
  written_ += write_now(std::string_view(backlog_).substr(written_));
  if (pending() > 0 && !failed_) return await_room();
  discard();
  if (const auto callback = on_empty_) callback();  // A copy, since it may destroy this object.
}

}  // namespace sandcell::os
