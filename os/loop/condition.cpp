#include "os/loop/condition.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>

namespace sandcell::os {

namespace asio = boost::asio;

struct Condition::Waiter {
  asio::steady_timer timer{loop()};
};

Task<> Condition::wait(Clock::time_point deadline) {
  const auto waiter = std::make_shared<Waiter>();
  waiter->timer.expires_at(deadline);
  std::erase_if(waiters_, [](const auto& earlier) { return earlier.expired(); });
  waiters_.push_back(waiter);
  boost::system::error_code woken;
  co_await waiter->timer.async_wait(asio::redirect_error(asio::use_awaitable, woken));
}

void Condition::notify_all() {
  for (const auto& entry : waiters_) {
    if (const auto waiter = entry.lock()) waiter->timer.cancel();
  }
  waiters_.clear();
}

}  // namespace sandcell::os
