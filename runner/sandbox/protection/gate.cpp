#include "runner/sandbox/protection/gate.hpp"

#include <sys/socket.h>

#include <utility>

#include "runner/wire/channel.hpp"

namespace sandcell::runner {

Gate::Gate(std::function<void(os::Fd)> on_arrival) {
  auto [ours, theirs] = os::make_socket_pair(SOCK_SEQPACKET);
  guest_end_ = std::move(theirs);
  socket_.emplace(std::move(ours));
  socket_->while_readable(
      [this, on_arrival = std::move(on_arrival)] { on_arrival(receive_namespace()); });
}

void Gate::open() {
  if (std::exchange(open_, true) || !socket_) return;
  wire::Packet(wire::Ready{}).send(socket_->fd());
  close_if_done();
}

// Empty if this process has no room for another descriptor.
os::Fd Gate::receive_namespace() {
  os::Fd mounts;
  try {
    auto received = wire::receive(socket_->fd());
    if (received && !received->descriptors.empty()) mounts = std::move(received->descriptors[0]);
  } catch (const std::exception&) {
    mounts.reset();
  }
  socket_->stop_reading();
  guest_end_.reset();
  close_if_done();
  return mounts;
}

void Gate::close_if_done() {
  if (open_ && !guest_end_) socket_.reset();
}

}  // namespace sandcell::runner
