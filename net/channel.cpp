#include "net/channel.hpp"

#include "os/loop/both.hpp"

namespace sandcell::net {
namespace {

constexpr std::chrono::seconds longest_silence{10};

os::Task<> copy(Channel& from, Channel& to) {
  for (;;) {
    const std::string_view bytes = co_await from.read();
    if (bytes.empty()) break;
    co_await to.write(bytes);
  }
  co_await to.finish_writing();
}

}  // namespace

os::Task<std::string_view> Channel::read() { return has_unread() ? take_unread() : receive(); }

os::Task<std::string_view> Channel::take_unread() {
  static std::string shared;
  shared = std::exchange(unread_, {});
  co_return shared;
}

os::Task<> splice(Channel& one, Channel& other) {
  return os::both(copy(one, other), copy(other, one), [&] {
    one.abort();
    other.abort();
  });
}

os::Task<> linger(Channel& channel) {
  const Deadline deadline(channel, longest_silence, Deadline::Since::last_activity);
  co_await channel.finish_writing();
  for (;;) {
    const std::string_view unwanted = co_await channel.read();
    if (unwanted.empty()) co_return;
  }
}

Deadline::Deadline(Channel& channel, os::Clock::duration limit, Since since)
    : channel_(channel), limit_(limit), since_(since) {
  check_after(limit);
}

void Deadline::check_after(os::Clock::duration delay) {
  timer_.after(delay, [this] {
    const auto left = channel_.last_active() + limit_ - os::Clock::now();
    if (since_ == Since::last_activity && left.count() > 0) return check_after(left);
    channel_.close();
  });
}

}  // namespace sandcell::net
