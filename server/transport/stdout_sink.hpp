#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <string>

#include "server/transport/inherited_stream.hpp"
#include "server/transport/sink.hpp"

namespace sandcell::server {

// Writes each message to stdout as a line, at once if there is room. The owner bounds the backlog
// by taking no more requests.
class StdoutSink final : public Sink {
 public:
  StdoutSink();

  void progress(std::string notification) override;
  void answer(std::string reply) override;
  void no_answer() override {}

  std::size_t backlog_bytes() const { return backlog_bytes_; }
  bool broken() const { return broken_; }

  // Calls back when a backlog has been written, or stdout breaks. An empty function removes it.
  void on_settled(std::function<void()> callback) { on_settled_ = std::move(callback); }

 private:
  void flush();
  void settle();

  InheritedStream stream_;
  std::deque<std::string> backlog_;
  std::size_t written_ = 0;  // Of the first line in the backlog.
  std::size_t backlog_bytes_ = 0;
  bool broken_ = false;
  std::function<void()> on_settled_;
};

}  // namespace sandcell::server
