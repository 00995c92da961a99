#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "protocol/reply.hpp"
#include "server/transport/sink.hpp"

namespace sandcell::server {

// The sink that the members of a batch share. Their answers go out as one, after the last.
class BatchSink final : public Sink {
 public:
  BatchSink(std::size_t members, std::shared_ptr<Sink> whole)
      : unsettled_(members), whole_(std::move(whole)) {}

  void progress(std::string notification) override { whole_->progress(std::move(notification)); }

  void answer(std::string reply) override {
    replies_.push_back(std::move(reply));
    settle_one();
  }

  void no_answer() override { settle_one(); }

 private:
  void settle_one() {
    if (--unsettled_ > 0) return;
    if (replies_.empty()) {
      whole_->no_answer();
    } else {
      whole_->answer(protocol::batch_reply(replies_));
    }
  }

  std::size_t unsettled_;
  std::shared_ptr<Sink> whole_;
  std::vector<std::string> replies_;
};

}  // namespace sandcell::server
