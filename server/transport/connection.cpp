#include "server/transport/connection.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <utility>

#include "os/loop/log.hpp"
#include "protocol/reply.hpp"
#include "protocol/request.hpp"
#include "server/transport/batch_sink.hpp"

namespace sandcell::server {
namespace {

using protocol::Error;
using protocol::ErrorCode;

constexpr std::chrono::seconds progress_interval{2};

Error internal_error(const std::exception& cause) {
  std::string message = std::string("Internal error: ") + cause.what();
  os::log_error(message);
  return {ErrorCode::internal_error, std::move(message)};
}

}  // namespace

Connection::Connection(std::shared_ptr<Toolbox> toolbox, protocol::Revision revision)
    : toolbox_(std::move(toolbox)), revision_(revision) {}

void Connection::receive(protocol::Incoming incoming, const std::shared_ptr<Sink>& sink) {
  const auto self = shared_from_this();  // A sink may drop the last reference.
  if (auto* batch = std::get_if<protocol::Batch>(&incoming.content)) {
    handle_batch(*batch, incoming.bytes, sink);
  } else {
    handle(std::get<protocol::Message>(incoming.content), incoming.bytes, sink);
  }
}

void Connection::cancel(const protocol::Id& id) {
  const auto call = find_unanswered(id);
  if (call == calls_.end()) return;
  // The call counts against the bounds until the tool has really returned.
  const auto sink = std::exchange(call->sink, nullptr);
  const auto cancellation = call->cancellation;
  cancellation->request();
  sink->no_answer();
}

void Connection::leave(const protocol::Id& id) {
  if (const auto call = find_unanswered(id); call != calls_.end()) call->cancellation->leave();
}

void Connection::leave_all() {
  for (const Call& call : calls_) call.cancellation->leave();
}

void Connection::close() {
  if (!std::exchange(closed_, true)) toolbox_->close();
}

void Connection::handle_batch(protocol::Batch& batch, std::size_t bytes,
                              const std::shared_ptr<Sink>& sink) {
  if (!protocol::has_batches(revision_)) {
    const Error error{ErrorCode::invalid_request,
                      "Invalid request: " + std::string(protocol::name_of(revision_)) +
                          " has no batches; send each message on its own"};
    sink->answer(protocol::error_reply(std::nullopt, revision_, error));
    return;
  }
  const std::shared_ptr<Sink> members = std::make_shared<BatchSink>(batch.size(), sink);
  for (protocol::Message& message : batch) handle(message, bytes / batch.size(), members);
}

void Connection::handle(protocol::Message& message, std::size_t bytes,
                        const std::shared_ptr<Sink>& sink) {
  if (auto* request = std::get_if<protocol::Request>(&message)) {
    serve(*request, bytes, sink);
  } else if (const auto* invalid = std::get_if<protocol::Invalid>(&message)) {
    sink->answer(protocol::error_reply(invalid->id, revision_, invalid->error));
  } else {
    if (const auto* cancelled = std::get_if<protocol::Cancel>(&message)) cancel(cancelled->id);
    sink->no_answer();
  }
}

void Connection::serve(protocol::Request& request, std::size_t bytes,
                       const std::shared_ptr<Sink>& sink) {
  const protocol::Revision revision = request.revision.value_or(revision_);
  if (const auto error = refusal(request, bytes)) {
    sink->answer(protocol::error_reply(request.id, revision, *error));
  } else if (auto* tool = std::get_if<protocol::CallTool>(&request.method)) {
    start({std::move(request.id), revision, bytes, sink, std::move(tool->progress_token)},
          std::move(tool->call));
  } else {
    sink->answer(reply_at_once(request, revision));
  }
}

std::string Connection::reply_at_once(const protocol::Request& request,
                                      protocol::Revision revision) {
  try {
    if (const auto* initialize = std::get_if<protocol::Initialize>(&request.method)) {
      revision_ = initialize->revision;
      return protocol::initialize_reply(request.id, revision_, toolbox_->describe());
    }
    if (std::holds_alternative<protocol::Discover>(request.method)) {
      return protocol::discover_reply(request.id, toolbox_->describe());
    }
    if (std::holds_alternative<protocol::ListTools>(request.method)) {
      return protocol::list_reply(request.id, revision, toolbox_->list());
    }
    return protocol::ping_reply(request.id);
  } catch (const std::exception& error) {
    return protocol::error_reply(request.id, revision, internal_error(error));
  }
}

Connection::Calls::iterator Connection::find_unanswered(const protocol::Id& id) {
  return std::find_if(calls_.begin(), calls_.end(),
                      [&id](const Call& call) { return call.sink && call.id == id; });
}

std::optional<Error> Connection::refusal(const protocol::Request& request, std::size_t bytes) {
  if (find_unanswered(request.id) != calls_.end()) {
    return Error{ErrorCode::invalid_request, "Invalid request: a call in flight has the same id"};
  }
  const auto* tool = std::get_if<protocol::CallTool>(&request.method);
  if (tool == nullptr) return std::nullopt;
  if (closed_)
    return Error{ErrorCode::invalid_request, "Invalid request: the connection is closed"};
  if (!toolbox_->has(tool->call.name)) {
    return Error{ErrorCode::invalid_params, "Unknown tool: " + protocol::excerpt(tool->call.name)};
  }
  if (calls_.size() >= max_calls || call_bytes_ + bytes > max_call_bytes) {
    return Error{ErrorCode::overloaded,
                 "Too many calls in flight; wait for an answer, or cancel one"};
  }
  return std::nullopt;
}

void Connection::start(Call call, protocol::ToolCall tool_call) {
  if (call.progress_token) schedule_progress();
  call_bytes_ += call.bytes;
  const auto position = calls_.insert(calls_.end(), std::move(call));
  os::detach(run(shared_from_this(), position, std::move(tool_call)));
}

os::Task<> Connection::run(std::shared_ptr<Connection> self, Calls::iterator call,
                           protocol::ToolCall tool_call) {
  std::string reply;
  try {
    auto task = self->toolbox_->call(std::move(tool_call), call->cancellation);
    protocol::ToolResult result = co_await std::move(task);
    reply = protocol::call_reply(call->id, call->revision, std::move(result));
  } catch (const std::exception& error) {
    reply = protocol::error_reply(call->id, call->revision, internal_error(error));
  }
  self->finish(call, std::move(reply));
}

void Connection::finish(Calls::iterator call, std::string reply) {
  const auto sink = std::move(call->sink);
  call_bytes_ -= call->bytes;
  calls_.erase(call);
  if (sink) sink->answer(std::move(reply));
  if (idle() && on_idle_) on_idle_();
}

// One timer serves all calls and is left to run out, so a quick call costs no system call here.
void Connection::schedule_progress() {
  if (progress_timer_) return;
  progress_timer_.emplace().after(progress_interval, [this] { report_progress(); });
}

void Connection::report_progress() {
  const auto self = shared_from_this();
  progress_timer_.reset();
  const auto now = os::Clock::now();
  for (const Call& call : calls_) {
    const auto sink = call.sink;
    if (!sink || !call.progress_token) continue;
    schedule_progress();
    const auto waited = std::chrono::floor<std::chrono::seconds>(now - call.started);
    if (waited.count() > 0)
      sink->progress(protocol::progress_notification(*call.progress_token, waited));
  }
}

}  // namespace sandcell::server
