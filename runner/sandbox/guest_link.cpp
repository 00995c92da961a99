#include "runner/sandbox/guest_link.hpp"

#include <sys/socket.h>

namespace sandcell::runner {
namespace {

constexpr std::size_t max_backlog = 256;

}  // namespace

GuestLink::GuestLink(os::Fd socket, Events events)
    : socket_(std::move(socket)), events_(std::move(events)) {
  os::set_nonblocking(socket_.fd());
  socket_.while_readable([this] { receive(); });
}

void GuestLink::send(wire::Packet packet) {
  if (backlog_.size() == max_backlog) return give_up("it stopped taking requests");
  backlog_.push_back(std::move(packet));
  if (backlog_.size() == 1) flush();
}

void GuestLink::flush() {
  try {
    for (; !backlog_.empty(); backlog_.pop_front()) {
      if (backlog_.front().send(socket_.fd()) == wire::Packet::Outcome::would_block) {
        return socket_.when_writable([this] { flush(); });
      }
    }
  } catch (const std::exception& error) {
    give_up(error.what());
  }
}

void GuestLink::finish() { shutdown(socket_.fd(), SHUT_RDWR); }

void GuestLink::give_up(std::string fault) {
  fault_ = std::move(fault);
  backlog_.clear();
  finish();
}

void GuestLink::receive() {
  std::optional<wire::Received> received;
  try {
    char first = 0;
    if (recv(socket_.fd(), &first, 1, MSG_PEEK) < 0 && errno == EAGAIN) return;
    received = wire::receive(socket_.fd());
  } catch (const std::exception& error) {
    fault_ = error.what();
  }
  const Events events = events_;  // A handler may destroy the original.
  if (received) return events.message(std::move(*received));
  socket_.stop_reading();
  events.closed(fault_);
}

}  // namespace sandcell::runner
