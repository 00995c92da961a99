#include "runner/sandbox/janitor.hpp"

#include <pthread.h>

#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>

namespace sandcell::runner {
namespace {

struct Chores {
  std::mutex mutex;
  std::condition_variable finished;
  std::deque<std::function<void()>> waiting;
  bool working = false;
};

// Never destroyed, since the owner of a storage may itself be a static.
Chores& chores() {
  static Chores* const instance = [] {
    std::atexit(finish_cleaning);
    return new Chores;
  }();
  return *instance;
}

void attempt(const std::function<void()>& chore) {
  try {
    chore();
  } catch (const std::exception&) {
    return;  // Whatever it left is unlocked, so a later sweep finds it.
  }
}

void work() {
  Chores& state = chores();
  std::unique_lock lock(state.mutex);
  while (!state.waiting.empty()) {
    std::deque<std::function<void()>> batch = std::exchange(state.waiting, {});
    lock.unlock();
    for (; !batch.empty(); batch.pop_front()) attempt(batch.front());
    lock.lock();
  }
  state.working = false;
  state.finished.notify_all();
}

}  // namespace

void clean_in_background(std::function<void()> chore) noexcept {
  Chores& state = chores();
  const std::lock_guard lock(state.mutex);
  state.waiting.push_back(std::move(chore));
  if (state.working) return;

  // The thread inherits this mask, and so never takes a signal that is meant for the event loop.
  sigset_t all{};
  sigset_t previous{};
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &previous);
  attempt([&state] {
    std::thread(work).detach();
    state.working = true;
  });
  ::pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

void finish_cleaning() {
  Chores& state = chores();
  std::unique_lock lock(state.mutex);
  state.finished.wait(lock, [&state] { return !state.working; });
}

}  // namespace sandcell::runner
