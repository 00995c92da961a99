#include "os/loop/watch.hpp"

#include <poll.h>
#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

namespace sandcell::os {

namespace asio = boost::asio;
using boost::system::error_code;

// Each handler holds its state, and the callback that it runs, so that either may be dropped by
// that callback.
using SharedCallback = std::shared_ptr<std::function<void()>>;

struct Watch::State : std::enable_shared_from_this<State> {
  asio::posix::stream_descriptor descriptor{loop()};
  SharedCallback on_readable;
  bool awaiting_input = false;

  // Asio recycles its record of a descriptor, so a new one can get an event of one just closed.
  bool is_readable() {
    pollfd input{.fd = descriptor.native_handle(), .events = POLLIN};
    return TEMP_FAILURE_RETRY(::poll(&input, 1, 0)) != 0;
  }

  void await_input() {
    if (awaiting_input || !on_readable) return;
    awaiting_input = true;
    // A regular file cannot be polled, and is always ready: its error is treated as readiness.
    descriptor.async_wait(asio::posix::descriptor_base::wait_read,
                          [self = shared_from_this()](error_code) {
                            self->awaiting_input = false;
                            const auto callback = self->on_readable;
                            if (callback && self->is_readable()) (*callback)();
                            self->await_input();
                          });
  }
};

Watch::Watch(Fd fd) : state_(std::make_shared<State>()) {
  state_->descriptor.assign(fd.get());
  fd.release();
}

Watch::~Watch() {
  stop_reading();
  // If Asio closed this itself, a description with another descriptor would stay in the epoll set.
  const Fd closing(state_->descriptor.release());
}

int Watch::fd() const { return state_->descriptor.native_handle(); }

void Watch::while_readable(std::function<void()> callback) {
  state_->on_readable = std::make_shared<std::function<void()>>(std::move(callback));
  state_->await_input();
}

void Watch::stop_reading() { state_->on_readable.reset(); }

void Watch::when_writable(std::function<void()> callback) {
  state_->descriptor.async_wait(asio::posix::descriptor_base::wait_write,
                                [state = state_, callback = std::move(callback)](error_code) {
                                  if (state->descriptor.is_open()) callback();
                                });
}

struct Timer::State {
  asio::steady_timer timer{loop()};
  std::uint64_t request = 0;  // A wait that has already expired cannot be cancelled.
};

Timer::Timer() : state_(std::make_shared<State>()) {}

Timer::~Timer() { cancel(); }

void Timer::after(Clock::duration delay, std::function<void()> callback) {
  state_->timer.expires_after(delay);
  state_->timer.async_wait(
      [state = state_, request = ++state_->request, callback = std::move(callback)](error_code) {
        if (state->request == request) callback();
      });
}

void Timer::cancel() {
  ++state_->request;
  state_->timer.cancel();
}

struct Signals::State : std::enable_shared_from_this<State> {
  asio::signal_set set{loop()};
  std::function<void(int)> callback;
  bool wanted = true;

  void await_signal() {
    set.async_wait([self = shared_from_this()](error_code error, int number) {
      if (!error && self->wanted) self->callback(number);
      if (!error && self->wanted) self->await_signal();
    });
  }
};

Signals::Signals(const std::vector<int>& numbers, std::function<void(int)> callback)
    : state_(std::make_shared<State>()) {
  for (const int number : numbers) state_->set.add(number);
  state_->callback = std::move(callback);
  state_->await_signal();
}

Signals::~Signals() {
  state_->wanted = false;
  error_code ignored;
  state_->set.cancel(ignored);
}

}  // namespace sandcell::os
