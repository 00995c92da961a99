#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <memory>
#include <optional>

#include "os/loop/watch.hpp"
#include "protocol/message.hpp"
#include "server/tools/toolbox.hpp"
#include "server/transport/sink.hpp"

namespace sandcell::server {

// One client's side of MCP, on any transport. Must be owned by a shared_ptr; calls in flight keep
// it alive.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  // Past either bound a call is refused. To stop reading instead would hold up cancellations.
  static constexpr std::size_t max_calls = 1024;
  static constexpr std::size_t max_call_bytes = std::size_t{64} << 20;

  // `revision` holds for requests that name none, until a handshake.
  explicit Connection(std::shared_ptr<Toolbox> toolbox,
                      protocol::Revision revision = protocol::assumed_revision);

  void receive(protocol::Incoming incoming, const std::shared_ptr<Sink>& sink);

  // As `notifications/cancelled`. Does nothing if no such call awaits its answer.
  void cancel(const protocol::Id& id);

  // The client of this call, or of every call, has gone without cancelling. Each is still
  // answered, but leaves its session's output for a later one.
  void leave(const protocol::Id& id);
  void leave_all();

  // Closes the toolbox. Calls in flight are answered as they return, and new ones are refused.
  void close();

  bool idle() const { return calls_.empty(); }
  Toolbox& toolbox() const { return *toolbox_; }
  protocol::Revision revision() const { return revision_; }

  // Calls back each time that the last call in flight returns. An empty function removes it.
  void on_idle(std::function<void()> callback) { on_idle_ = std::move(callback); }

 private:
  struct Call {
    protocol::Id id;
    protocol::Revision revision;
    std::size_t bytes;
    std::shared_ptr<Sink> sink;  // Empty once the call is cancelled.
    std::optional<protocol::Id> progress_token;
    os::Clock::time_point started = os::Clock::now();
    std::shared_ptr<os::Cancellation> cancellation = std::make_shared<os::Cancellation>();
  };
  using Calls = std::list<Call>;

  void handle_batch(protocol::Batch& batch, std::size_t bytes, const std::shared_ptr<Sink>& sink);
  void handle(protocol::Message& message, std::size_t bytes, const std::shared_ptr<Sink>& sink);
  void serve(protocol::Request& request, std::size_t bytes, const std::shared_ptr<Sink>& sink);
  std::string reply_at_once(const protocol::Request& request, protocol::Revision revision);

  Calls::iterator find_unanswered(const protocol::Id& id);
  std::optional<protocol::Error> refusal(const protocol::Request& request, std::size_t bytes);
  void start(Call call, protocol::ToolCall tool_call);
  static os::Task<> run(std::shared_ptr<Connection> self, Calls::iterator call,
                        protocol::ToolCall tool_call);
  void finish(Calls::iterator call, std::string reply);

  void schedule_progress();
  void report_progress();

  std::shared_ptr<Toolbox> toolbox_;
  Calls calls_;
  std::size_t call_bytes_ = 0;
  std::optional<os::Timer> progress_timer_;  // Exists only while it runs.
  std::function<void()> on_idle_;
  protocol::Revision revision_;
  bool closed_ = false;
};

}  // namespace sandcell::server
