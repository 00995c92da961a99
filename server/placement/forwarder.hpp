#pragma once

#include <memory>
#include <string>
#include <utility>

#include "os/loop/watch.hpp"
#include "protocol/tool.hpp"
#include "recording/sink.hpp"
#include "runner/output/outcome.hpp"
#include "server/transport/stdout_sink.hpp"

namespace sandcell::server {

// Sends the far side's journal to the gateway. Entries wait briefly for an answer to ride on.
class Forwarder {
 public:
  explicit Forwarder(std::shared_ptr<StdoutSink> output) : output_(std::move(output)) {}

  // For a session, which must not outlive this.
  std::unique_ptr<recording::Sink> sink();

  // The lines that are waiting.
  std::string take() { return std::exchange(lines_, {}); }

  // Says that the job is ending. It is then for the gateway to record how a running cell ended.
  void take_leave();

  // Sends the last entries, and the output that no call is waiting for.
  void send_last(runner::Outcome uncollected);

 private:
  class Inlet;

  void append(std::span<const recording::Entry> entries);
  void flush();
  void notify(const char* method, protocol::Json params);

  std::shared_ptr<StdoutSink> output_;
  std::string lines_;
  os::Timer timer_;
  bool leaving_ = false;
};

}  // namespace sandcell::server
