#include "server/placement/far_side.hpp"

#include <unistd.h>

#include <algorithm>
#include <map>

#include "os/loop/condition.hpp"
#include "policy/paths.hpp"
#include "policy/printable.hpp"
#include "policy/resolver_policy.hpp"
#include "runner/sandbox/storage.hpp"
#include "runner/session/local_session.hpp"
#include "server/availability.hpp"
#include "server/placement/assignment.hpp"
#include "server/placement/dispatch.hpp"
#include "server/placement/forwarder.hpp"
#include "server/placement/slurm_job.hpp"
#include "server/tools/results.hpp"
#include "server/tools/send_arguments.hpp"
#include "server/tools/tenant.hpp"
#include "server/transport/stdio.hpp"

namespace sandcell::server {
namespace {

using protocol::Json;
using protocol::ToolResult;

// A scheduler ends a job by sending SIGTERM to each of its processes, and this one may be the last.
constexpr std::chrono::seconds time_for_own_signal{2};

bool tells_of_sigterm(const runner::Outcome& outcome) {
  return outcome.is_error && std::ranges::any_of(outcome.parts, [](const runner::Part& part) {
           const auto* notice = std::get_if<runner::Notice>(&part);
           return notice != nullptr && notice->text.find("by signal 15") != std::string::npos;
         });
}

// The two machines may share a file system, and yet keep their packages in different places.
void guard_gateway_cache(const std::string& directory, const Launch& launch,
                         runner::SessionSetup& setup) {
  const std::filesystem::path cache = policy::resolve(directory).path;
  std::error_code unreadable;
  if (cache == policy::cache_directory(launch.settings.cache, launch.context) ||
      !std::filesystem::exists(cache.parent_path(), unreadable)) {
    return;
  }
  auto guarded = std::make_shared<policy::Policy>(*setup.policy);
  runner::PackageCache(cache, launch.token).guard_from_code(*guarded);
  setup.policy = std::move(guarded);
}

class FarToolbox final : public Toolbox {
 public:
  FarToolbox(const std::shared_ptr<StdoutSink>& output, std::optional<std::string> unavailable)
      : unavailable_(std::move(unavailable)), forwarder_(output) {}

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
    closed_ = true;
    closing_.notify_all();
    forwarder_.take_leave();
    if (session_) forwarder_.send_last({session_->close()});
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
    guard_gateway_cache(assignment.at("cache"), tenant_->launch(), *setup);
    setup->cells_before = assignment.at("cells_before");
    session_ = runner::make_local_session(
        std::move(setup), launch->settings.recording.enabled ? forwarder_.sink() : nullptr);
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
    if (!closed_ && tells_of_sigterm(outcome)) {
      co_await closing_.wait(os::Clock::now() + time_for_own_signal);
    }
    if (cancellation->client_left() && !outcome.is_error) outcome.parts.clear();
    // That the session has closed is no news: the gateway is about to tell why.
    if (closed_ && !outcome.parts.empty() &&
        std::holds_alternative<runner::Notice>(outcome.parts.back())) {
      outcome.parts.pop_back();
    }
    co_return to_result(std::move(outcome));
  }

  void leave(std::uint64_t ticket) {
    if (const auto found = waiting_.find(ticket); found != waiting_.end()) found->second->leave();
  }

  std::optional<std::string> unavailable_;
  Forwarder forwarder_;
  std::shared_ptr<Tenant> tenant_;
  std::shared_ptr<runner::Session> session_;
  std::map<std::uint64_t, std::shared_ptr<os::Cancellation>> waiting_;
  os::Condition closing_;
  bool closed_ = false;
};

// Which bubblewrap can be trusted depends on the workspace, so this is not done from "/".
std::optional<std::string> probe(std::filesystem::path directory) {
  // Under `workspaces: per_token` the token's own may be yet to come.
  std::error_code absent;
  if (!std::filesystem::exists(directory, absent)) directory = directory.parent_path();
  auto context = policy::LaunchContext::capture();
  context.directory = std::filesystem::canonical(directory, absent);
  return absent ? std::nullopt : why_unavailable(context);
}

}  // namespace

void serve_gateway(const std::string& gateway_version, const std::string& probe_directory) {
  if (gateway_version != SANDCELL_VERSION) {
    throw std::runtime_error("this is version " SANDCELL_VERSION ", and the gateway is " +
                             policy::printable(gateway_version) +
                             ". Install the same on both machines");
  }
  require_single_task(policy::LaunchContext::capture().environment);
  os::write_all(STDOUT_FILENO, "\n");  // Ends whatever a login script has printed.
  const auto unavailable = probe_directory.empty() ? std::nullopt : probe(probe_directory);
  const auto output = std::make_shared<StdoutSink>();
  serve_stdio(std::make_shared<FarToolbox>(output, unavailable), output);
}

}  // namespace sandcell::server
