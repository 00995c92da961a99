#pragma once

#include <string>
#include <string_view>

namespace sandcell::runner {

// The cause and the fix, given what bubblewrap or the guest wrote before it ended.
std::string explain_failed_start(std::string_view diagnostics, int wait_status);

// The same for a sandbox that had been running.
std::string explain_sudden_end(std::string_view diagnostics, int wait_status);

}  // namespace sandcell::runner
