#include "runner/guest/broker/broker.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <future>
#include <system_error>
#include <thread>

#include "runner/guest/broker/connect.hpp"
#include "runner/guest/broker/own_sockets.hpp"
#include "runner/guest/broker/trapped_call.hpp"
#include "runner/guest/confine/seccomp_filter.hpp"

namespace sandcell::guest {
namespace {

constexpr int max_calls_in_progress = 256;
constexpr int socket_type_mask = 0xf;

os::Fd trap_socket_calls() {
  SeccompFilter filter;
  filter.add(SCMP_ACT_NOTIFY, SCMP_SYS(connect));
  for (const int type : {SOCK_DGRAM, SOCK_RAW}) {  // For AF_UNIX, these are the same.
    const auto is_unix = int_equals(0, AF_UNIX);
    const auto is_datagram = masked_equals(1, socket_type_mask, type);
    filter.add(SCMP_ACT_ERRNO(EACCES), SCMP_SYS(socket), {is_unix, is_datagram});
    filter.add(SCMP_ACT_NOTIFY, SCMP_SYS(socketpair), {is_unix, is_datagram});
  }
  filter.load();
  return filter.take_listener();
}

void make_packet_pair(const TrappedCall& call) {
  const int flags = static_cast<int>(call.argument(1));
  const auto [first, second] = os::make_socket_pair(SOCK_SEQPACKET | (flags & SOCK_NONBLOCK));
  const bool close_on_exec = (flags & SOCK_CLOEXEC) != 0;
  const std::array numbers{call.give(first, close_on_exec), call.give(second, close_on_exec)};
  call.write(call.argument(3), numbers.data(), sizeof numbers);
}

class Broker {
 public:
  Broker(os::Fd listener, OwnSockets own, ListedSockets listed)
      : listener_(std::move(listener)), own_(std::move(own)), listed_(std::move(listed)) {}

  [[noreturn]] void serve() {
    while (true) {
      if (const auto call = TrappedCall::next(listener_.get())) begin(*call);
    }
  }

 private:
  // A thread for each, since a connect() may block for minutes.
  void begin(const TrappedCall& call) {
    if (++in_progress_ > max_calls_in_progress) return end(call, EAGAIN);
    try {
      std::thread([this, call] { end(call, perform(call)); }).detach();
    } catch (const std::system_error&) {
      end(call, EAGAIN);
    }
  }

  int perform(const TrappedCall& call) const {
    try {
      if (call.number() == SCMP_SYS(connect)) {
        connect_for(call, own_, listed_);
      } else {
        make_packet_pair(call);
      }
      return 0;
    } catch (const std::system_error& error) {
      return error.code().value();
    }
  }

  void end(const TrappedCall& call, int error) {
    call.finish(error);
    --in_progress_;
  }

  os::Fd listener_;
  OwnSockets own_;
  ListedSockets listed_;
  std::atomic<int> in_progress_ = 0;
};

}  // namespace

void start_socket_broker(const wire::Confinement& confinement, ListedSockets listed) {
  // The thread starts first, so that it is not subject to the filter that it serves.
  std::promise<os::Fd> listener;
  std::thread([trap = listener.get_future(), own = OwnSockets(confinement),
               listed = std::move(listed)]() mutable {
    if (os::Fd fd = trap.get()) Broker(std::move(fd), std::move(own), std::move(listed)).serve();
  }).detach();
  try {
    listener.set_value(trap_socket_calls());
  } catch (const std::exception& error) {
    listener.set_value(os::Fd());
    throw std::runtime_error(
        std::string("cannot block the host's Unix sockets, which takes Landlock ABI 9 or a seccomp "
                    "listener that no outer sandbox holds: ") +
        error.what());
  }
}

}  // namespace sandcell::guest
