#include "server/tools/per_call/sandboxed_tool.hpp"

#include <utility>

#include "os/loop/log.hpp"
#include "runner/call/call_queue.hpp"
#include "runner/call/spare.hpp"
#include "server/tools/per_call/call_policy.hpp"
#include "server/tools/per_call/schema/schema.hpp"
#include "server/tools/results.hpp"

namespace sandcell::server {
namespace {

using protocol::Json;
using SharedPolicy = std::shared_ptr<const policy::Policy>;

// Long enough for the answer to be sent before the loop is kept busy with the next sandbox.
constexpr std::chrono::milliseconds spare_delay{1};

// Models send null for an argument that they mean to leave out.
void drop_nulls(Json& arguments) {
  for (auto entry = arguments.begin(); entry != arguments.end();) {
    entry = entry->is_null() ? arguments.erase(entry) : std::next(entry);
  }
}

class SandboxedTool final : public Tool, public std::enable_shared_from_this<SandboxedTool> {
 public:
  SandboxedTool(std::shared_ptr<const Launch> launch, ToolRecipe recipe)
      : launch_(std::move(launch)),
        recipe_(std::move(recipe)),
        schema_(recipe_.definition.input_schema) {}

  const protocol::ToolDefinition& definition() const override { return recipe_.definition; }

  os::Task<protocol::ToolResult> call(Json arguments, Permissions client,
                                      std::shared_ptr<os::Cancellation> cancellation) override {
    const auto self = shared_from_this();
    if (recipe_.built_in) drop_nulls(arguments);
    schema_.check(arguments);
    runner::CallQueue::Place place(queue_, cancellation);
    co_await place.wait_for_turn();

    spare_timer_.cancel();
    const SharedPolicy policy = current_policy(client);
    std::shared_ptr<runner::Call> call = spare_.take(*policy);
    if (!call) call = make_call(policy);
    if (!call->started()) start(*call, arguments);
    place.run(call);
    std::string input = recipe_.input ? recipe_.input(arguments) : "";
    std::string code =
        recipe_.code_argument.empty() ? "" : arguments.value(recipe_.code_argument, "");
    runner::CallResult result = co_await call->finish(std::move(input), std::move(code));

    if (recipe_.ahead != Ahead::nothing && !queue_.closed()) {
      spare_timer_.after(spare_delay, [this, client] { prepare_spare(client); });
    }
    co_return present(std::move(result));
  }

  void close() override {
    queue_.close();
    spare_timer_.cancel();
    spare_.drop();
  }

 private:
  SharedPolicy current_policy(const Permissions& client) {
    policy::MadePolicy made = make_call_policy(*launch_, recipe_, client);
    if (made.warnings != warnings_) {
      warnings_ = std::move(made.warnings);
      for (const std::string& warning : warnings_) os::log_warning(warning);
    }
    return std::make_shared<const policy::Policy>(std::move(made.policy));
  }

  std::shared_ptr<runner::Call> make_call(const SharedPolicy& policy) const {
    auto call = std::make_shared<runner::Call>(policy, launch_->context,
                                               launch_->settings.output.max_bytes);
    if (recipe_.built_in) {
      call->refusals().replace_advice("This tool has fixed grants; send may have more");
    }
    return call;
  }

  void start(runner::Call& call, const Json& arguments) const {
    call.start(recipe_.command(arguments, call.runtime()), recipe_.max_data);
  }

  void prepare_spare(const Permissions& client) {
    if (!spare_.empty()) return;
    try {
      auto call = make_call(current_policy(client));
      if (recipe_.ahead == Ahead::command) start(*call, Json::object());
      spare_.keep(std::move(call));
    } catch (const std::exception&) {
      return;  // The next call meets the same failure, and has someone to tell.
    }
  }

  protocol::ToolResult present(runner::CallResult result) {
    runner::Outcome outcome =
        recipe_.present ? recipe_.present(std::move(result)) : runner::report(std::move(result));
    if (!std::exchange(answered_, true) && !launch_->unavailable.empty()) {
      outcome.add_notice("sandbox is off, as sandbox.if_unavailable allows: " +
                         launch_->unavailable);
    }
    return to_result(std::move(outcome));
  }

  std::shared_ptr<const Launch> launch_;
  ToolRecipe recipe_;
  Schema schema_;
  runner::CallQueue queue_;
  runner::Spare spare_;
  os::Timer spare_timer_;
  std::vector<std::string> warnings_;  // Logged already.
  bool answered_ = false;
};

}  // namespace

std::shared_ptr<Tool> make_sandboxed_tool(std::shared_ptr<const Launch> launch, ToolRecipe recipe) {
  return std::make_shared<SandboxedTool>(std::move(launch), std::move(recipe));
}

}  // namespace sandcell::server
