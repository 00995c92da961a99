#include "server/placement/far_side.hpp"

#include <unistd.h>

#include <map>

#include "policy/printable.hpp"
#include "runner/sandbox/storage.hpp"
#include "runner/session/local_session.hpp"
#include "server/availability.hpp"
#include "server/placement/assignment.hpp"
#include "server/placement/dispatch.hpp"
#include "server/tools/results.hpp"
#include "server/tools/send_arguments.hpp"
#include "server/tools/tenant.hpp"
#include "server/transport/stdio.hpp"

namespace sandcell::server {
namespace {

using protocol::Json;
using protocol::ToolResult;

// Entries wait this long for an answer to ride on.
constexpr std::chrono::milliseconds longest_hold{50};
constexpr std::size_t most_held_bytes = 256U << 10U;

void notify(StdoutSink& output, const char* method, Json params) {
  const Json message = {{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(params)}};
  output.answer(message.dump(-1, ' ', false, Json::error_handler_t::replace));
}

class Forwarder final : public recording::Sink {
 public:
  explicit Forwarder(std::shared_ptr<StdoutSink> output) : output_(std::move(output)) {}

  void append(std::span<const recording::Entry> entries) override {
    if (lines_.empty()) timer_.after(longest_hold, [this] { flush(); });
    for (const recording::Entry& entry : entries) lines_ += recording::encode(entry);
    if (lines_.size() > most_held_bytes) flush();
  }

  std::string take() { return std::exchange(lines_, {}); }

  void flush() {
    if (!lines_.empty()) notify(*output_, dispatch::entries, {{"lines", take()}});
  }

 private:
  std::shared_ptr<StdoutSink> output_;
  std::string lines_;
  os::Timer timer_;
};

// Lends the forwarder to a session, which destroys its sink when it closes.
class Lent final : public recording::Sink {
 public:
  explicit Lent(recording::Sink& sink) : sink_(sink) {}
  void append(std::span<const recording::Entry> entries) override { sink_.append(entries); }

 private:
  recording::Sink& sink_;
};

class FarToolbox final : public Toolbox {
 public:
  FarToolbox(const std::shared_ptr<StdoutSink>& output, std::optional<std::string> unavailable)
      : output_(output), unavailable_(std::move(unavailable)), forwarder_(output) {}

  protocol::ServerDescription describe() const override { return {SANDCELL_VERSION}; }
  std::vector<protocol::ToolDefinition> list() const override { return {}; }
  bool has(std::string_view name) const override {
    return name == dispatch::assign || name == dispatch::send || name == dispatch::leave ||
           name == dispatch::status;
  }

  os::Task<ToolResult> call(protocol::ToolCall call,
                            std::shared_ptr<os::Cancellation> cancellation) override {
    ToolResult result;
    try {
      if (call.name == dispatch::assign) assign(call.arguments);
      if (call.name == dispatch::leave) leave(call.arguments.at("ticket"));
      if (call.name == dispatch::send) result = co_await send(call, cancellation);
    } catch (const std::exception& error) {
      result = error_result(error.what());
    }
    if (cancellation->requested()) co_return result;  // It goes nowhere, so it takes no entries.
    const dispatch::Preface preface{session_ && session_->busy(), forwarder_.take()};
    co_return dispatch::with_preface(preface, std::move(result));
  }

  void close() override {
    forwarder_.flush();
    notify(*output_, dispatch::leaving, Json::object());
    if (session_) session_->close();
  }

 private:
  void assign(const Json& assignment) {
    if (tenant_) throw std::runtime_error("this job has its session already");
    const auto launch = std::make_shared<const Launch>(
        with_fallback(launch_from(assignment), [this] { return unavailable_; }));
    if (launch->refusal) throw std::runtime_error(*launch->refusal);
    runner::sweep_abandoned_storage(launch->context);
    tenant_ = std::make_shared<Tenant>(launch, assignment.at("token"));
    PermissionLock lock;
    auto setup = std::make_shared<runner::SessionSetup>(*tenant_->setup_for(
        lock.admit(assignment.at("client"), tenant_->launch().context, tenant_->profile_name())));
    setup->cells_before = assignment.at("cells_before");
    session_ = runner::make_local_session(std::move(setup), launch->settings.recording.enabled
                                                                ? std::make_unique<Lent>(forwarder_)
                                                                : nullptr);
  }

  os::Task<ToolResult> send(const protocol::ToolCall& call,
                            std::shared_ptr<os::Cancellation> cancellation) {
    if (!session_) throw std::runtime_error("this job has no session. Nothing ran.");
    SendArguments arguments = parse_send_arguments(
        call.arguments, tenant_->send_definition().input_schema, tenant_->launch());
    const std::uint64_t ticket = call.meta.at("ticket");
    if (call.meta.at("unattended")) cancellation->leave();
    waiting_[ticket] = cancellation;
    runner::Outcome outcome = co_await session_->send(std::move(arguments.request), cancellation);
    waiting_.erase(ticket);
    if (cancellation->client_left() && !outcome.is_error) outcome.parts.clear();
    co_return to_result(std::move(outcome));
  }

  void leave(std::uint64_t ticket) {
    if (const auto found = waiting_.find(ticket); found != waiting_.end()) found->second->leave();
  }

  std::shared_ptr<StdoutSink> output_;
  std::optional<std::string> unavailable_;
  Forwarder forwarder_;
  std::shared_ptr<Tenant> tenant_;
  std::shared_ptr<runner::Session> session_;
  std::map<std::uint64_t, std::shared_ptr<os::Cancellation>> waiting_;
};

}  // namespace

void serve_gateway(const std::string& gateway_version, bool probe_sandbox) {
  if (gateway_version != SANDCELL_VERSION) {
    throw std::runtime_error("this is version " SANDCELL_VERSION ", and the gateway is " +
                             policy::printable(gateway_version) +
                             ". Install the same on both machines");
  }
  os::write_all(STDOUT_FILENO, "\n");  // Ends whatever a login script has printed.
  const auto unavailable =
      probe_sandbox ? why_unavailable(policy::LaunchContext::capture()) : std::nullopt;
  const auto output = std::make_shared<StdoutSink>();
  serve_stdio(std::make_shared<FarToolbox>(output, unavailable), output);
}

}  // namespace sandcell::server
