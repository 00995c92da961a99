#pragma once

#include <list>
#include <memory>

#include "os/loop/condition.hpp"
#include "runner/call/call.hpp"

namespace sandcell::runner {

// Lets a bounded number of calls run side by side, in the order they came, and stops them.
class CallQueue {
 public:
  // One call's place, from its arrival to its answer. Must not outlive the queue.
  class Place {
   public:
    // Throws std::runtime_error if too many are waiting.
    Place(CallQueue& queue, std::shared_ptr<os::Cancellation> cancellation);
    Place(const Place&) = delete;
    Place& operator=(const Place&) = delete;
    ~Place();

    // Throws std::runtime_error if the call is cancelled, or the queue closed, before its turn.
    os::Task<> wait_for_turn();

    // From now on, either of those stops the call.
    void run(std::shared_ptr<Call> call) { call_ = std::move(call); }

   private:
    friend CallQueue;
    bool has_turn() const;
    void stop(const char* ending);

    CallQueue& queue_;
    std::shared_ptr<os::Cancellation> cancellation_;
    std::shared_ptr<Call> call_;
  };

  void close();
  bool closed() const { return closed_; }

 private:
  std::list<Place*> places_;
  os::Condition moved_;
  bool closed_ = false;
};

}  // namespace sandcell::runner
