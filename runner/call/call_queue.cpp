#include "runner/call/call_queue.hpp"

#include <algorithm>
#include <stdexcept>

namespace sandcell::runner {

constexpr std::size_t most_running = 16;
constexpr std::size_t most_waiting = 256;

CallQueue::Place::Place(CallQueue& queue, std::shared_ptr<os::Cancellation> cancellation)
    : queue_(queue), cancellation_(std::move(cancellation)) {
  if (queue_.places_.size() >= most_running + most_waiting) {
    throw std::runtime_error("This tool has " + std::to_string(most_waiting) +
                             " calls waiting already. Nothing ran; try again later.");
  }
  queue_.places_.push_back(this);
  cancellation_->on_request([this] { stop("the call was cancelled"); });
}

CallQueue::Place::~Place() {
  cancellation_->on_request({});
  queue_.places_.remove(this);
  queue_.moved_.notify_all();
}

os::Task<> CallQueue::Place::wait_for_turn() {
  for (;;) {
    if (queue_.closed_ || cancellation_->requested()) {
      throw std::runtime_error("The call was cancelled, or the connection closed. Nothing ran.");
    }
    if (has_turn()) co_return;
    co_await queue_.moved_.wait();
  }
}

bool CallQueue::Place::has_turn() const {
  const auto position = std::ranges::find(queue_.places_, this);
  return std::cmp_less(std::distance(queue_.places_.begin(), position), most_running);
}

void CallQueue::Place::stop(const char* ending) {
  if (call_) return call_->stop(ending);
  queue_.moved_.notify_all();
}

void CallQueue::close() {
  closed_ = true;
  for (Place* place : places_) place->stop("the call was stopped, as its connection is closing");
}

}  // namespace sandcell::runner
