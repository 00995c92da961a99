#include "server/tools/tenant_toolbox.hpp"

#include "os/loop/log.hpp"
#include "server/metrics.hpp"
#include "server/tools/results.hpp"
#include "server/tools/send_definition.hpp"
#include "server/tools/send_tool.hpp"

namespace sandcell::server {
namespace {

class TenantToolbox final : public Toolbox {
 public:
  TenantToolbox(std::shared_ptr<Tenant> tenant, std::optional<SessionKey> own)
      : tenant_(std::move(tenant)), own_(std::move(own)) {}

  protocol::ServerDescription describe() const override {
    protocol::ServerDescription description{SANDCELL_VERSION,
                                            server_instructions(tenant_->launch())};
    if (tenant_->launch().settings.sandbox.inherit_codex) {
      description.experimental_capabilities.assign(codex_keys.begin(), codex_keys.end());
    }
    return description;
  }

  std::vector<protocol::ToolDefinition> list() const override {
    std::vector definitions{tenant_->send_definition()};
    for (const auto& tool : tenant_->per_call_tools().all())
      definitions.push_back(tool->definition());
    return definitions;
  }

  bool has(std::string_view name) const override { return name == "send" || find(name); }

  bool has_session() const override { return own_ && tenant_->sessions().contains(*own_); }
  bool busy() const override { return own_ && tenant_->sessions().busy(*own_); }

  void set_aside() override {
    if (own_) tenant_->sessions().set_aside(*own_);
  }

  void close() override {
    closed_ = true;
    if (!own_) return;
    tenant_->sessions().close(*own_);
    tenant_->sessions().take_expiry(*own_);
    if (!tenant_->launch().shared) tenant_->close();  // It had only this connection.
  }

  os::Task<protocol::ToolResult> call(protocol::ToolCall call,
                                      std::shared_ptr<os::Cancellation> cancellation) override {
    const std::string tool = call.name;
    const auto started = os::Clock::now();
    protocol::ToolResult result;
    ++metrics().calls_in_flight;
    try {
      result = co_await start(std::move(call), cancellation);
    } catch (const std::exception& error) {
      result = error_result(error.what());
    }
    --metrics().calls_in_flight;
    const char* const outcome = result.is_error ? "error" : "ok";
    record(tool, cancellation->requested() ? "cancelled" : outcome, os::Clock::now() - started);
    co_return result;
  }

 private:
  std::shared_ptr<Tool> find(std::string_view name) const {
    for (const auto& tool : tenant_->per_call_tools().all()) {
      if (tool->definition().name == name) return tool;
    }
    return nullptr;
  }

  os::Task<protocol::ToolResult> start(protocol::ToolCall call,
                                       const std::shared_ptr<os::Cancellation>& cancellation) {
    const Launch& launch = tenant_->launch();
    if (launch.refusal) throw std::runtime_error(*launch.refusal);
    // Even a cancelled call fixes the permissions.
    Permissions client;
    if (tenant_->heeds_clients())
      client = lock_.admit(call.meta, launch.context, tenant_->profile_name());
    // A fallback may be wider than what the client meant, and on a shared server both must agree.
    if (launch.shared && !client.problem.empty())
      throw std::runtime_error(client.problem + ". Nothing ran.");
    if (closed_ || tenant_->closed() || cancellation->requested()) {
      throw std::runtime_error("The call was cancelled, or the connection closed. Nothing ran.");
    }
    if (call.name == "send") return call_send(tenant_, own_, client, call, cancellation);
    return find(call.name)->call(std::move(call.arguments), std::move(client), cancellation);
  }

  // Neither code nor arguments are logged: either may hold a secret.
  void record(const std::string& tool, const char* outcome,
              std::chrono::duration<double> time) const {
    if (!tenant_->launch().shared) return;
    Metrics::Calls& calls = metrics().calls[{tool, outcome}];
    ++calls.count;
    calls.seconds += time.count();
    os::log_info("call token=" + tenant_->name() + " tool=" + tool + " outcome=" + outcome +
                 " ms=" + std::to_string(std::lround(time.count() * 1000)));
  }

  std::shared_ptr<Tenant> tenant_;
  std::optional<SessionKey> own_;
  PermissionLock lock_;
  bool closed_ = false;
};

}  // namespace

std::shared_ptr<Toolbox> make_toolbox(std::shared_ptr<Tenant> tenant,
                                      std::optional<SessionKey> own) {
  return std::make_shared<TenantToolbox>(std::move(tenant), std::move(own));
}

}  // namespace sandcell::server
