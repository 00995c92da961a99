#include "os/loop/loop.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <optional>

namespace sandcell::os {
namespace {

namespace asio = boost::asio;

// Made on first use, so that a server with nothing to clean up has one thread.
std::optional<asio::thread_pool>& pool() {
  static std::optional<asio::thread_pool> threads;
  return threads;
}

}  // namespace

asio::io_context& loop() {
  // Never destroyed: that would unwind abandoned tasks after the objects they refer to are gone.
  static auto* const context = new asio::io_context(1);
  return *context;
}

void run_loop() {
  loop().restart();
  loop().run();
}

void stop_loop() { loop().stop(); }

void post(std::function<void()> work) { asio::post(loop(), std::move(work)); }

void off_thread(std::function<void()> work, std::function<void()> then) {
  if (!pool()) pool().emplace(2);
  asio::post(*pool(), [work = std::move(work), then = std::move(then),
                       busy = asio::make_work_guard(loop())]() mutable {
    work();
    if (then) post(std::move(then));
  });
}

void finish_off_thread_work() {
  if (pool()) pool()->join();
  pool().reset();
}

}  // namespace sandcell::os
