#pragma once

#include <functional>
#include <optional>
#include <string>

#include "server/launch.hpp"

namespace sandcell::server {

// Why no sandbox at all can start on this machine, found by starting one. Runs the event loop, so
// call it before serving.
std::optional<std::string> why_unavailable(const policy::LaunchContext& context);

// Applies `if_unavailable: warn`. It is decided once, at the launch and with the default policy, so
// that nothing which sandboxed code does to a later start can turn the sandbox off.
Launch with_fallback(Launch launch);
// The same, where the loop is running already: `probe` gives what why_unavailable() gave before.
Launch with_fallback(Launch launch, const std::function<std::optional<std::string>()>& probe);

}  // namespace sandcell::server
