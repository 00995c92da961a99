#include "os/loop/both.hpp"

#include <exception>

#include "os/loop/condition.hpp"

namespace sandcell::os {
namespace {

struct Race {
  std::function<void()> stop;
  int running = 2;
  std::exception_ptr failure;
  Condition finished;
};

Task<> take_part(Task<> task, Race* race) {
  try {
    co_await std::move(task);
  } catch (...) {
    if (!race->failure) {
      race->failure = std::current_exception();
      race->stop();
    }
  }
  --race->running;
  race->finished.notify_all();
}

}  // namespace

Task<> both(Task<> first, Task<> second, std::function<void()> stop) {
  Race race{std::move(stop)};
  detach(take_part(std::move(first), &race));
  co_await take_part(std::move(second), &race);
  while (race.running > 0) co_await race.finished.wait();
  if (race.failure) std::rethrow_exception(race.failure);
}

}  // namespace sandcell::os
