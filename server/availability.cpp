#include "server/availability.hpp"

#include "os/loop/log.hpp"
#include "os/loop/loop.hpp"
#include "policy/make_policy.hpp"
#include "runner/sandbox/sandbox.hpp"

namespace sandcell::server {

std::optional<std::string> why_unavailable(const policy::LaunchContext& context) {
  const auto storage = std::make_shared<runner::Storage>(context);

  const auto policy =
      std::make_shared<const policy::Policy>(policy::make_policy({}, context).policy);

  std::optional<std::string> reason;
  runner::SandboxEvents events;
  events.job_ended = [](runner::JobId /*job*/, const runner::Exit& /*exit*/) { os::stop_loop(); };
  events.failed = [&](const std::string& failure) {
    reason = failure;
    os::stop_loop();
  };
  try {
    runner::Sandbox sandbox(policy, storage, events);
    sandbox.spawn({{"true"}});
    os::run_loop();
  } catch (const std::exception& error) {
    reason = error.what();
  }
  runner::finish_sandboxes();
  return reason;
}

Launch with_fallback(Launch launch) {
  const policy::LaunchContext context = launch.context;
  return with_fallback(std::move(launch), [&] { return why_unavailable(context); });
}

Launch with_fallback(Launch launch, const std::function<std::optional<std::string>()>& probe) {
  policy::SandboxSettings& sandbox = launch.settings.sandbox;
  if (launch.refusal || !sandbox.enabled || sandbox.if_unavailable == policy::IfUnavailable::fail) {
    return launch;
  }
  if (const auto reason = probe()) {
    os::log_warning("running code with NO SANDBOX, as sandbox.if_unavailable allows: " + *reason);
    sandbox.enabled = false;
    launch.unavailable = *reason;
  }
  return launch;
}

}  // namespace sandcell::server
