#pragma once

#include <optional>
#include <string>

#include "runner/output/outcome.hpp"
#include "runner/sandbox/sandbox.hpp"

namespace sandcell::runner {

struct CallResult {
  Outcome output;             // Stdout and stderr together, then any [sandbox notices.
  std::optional<int> status;  // If the command exited by itself.
  std::string ending;         // For a notice: "exit status 3", a signal, a limit, a failed start.
  std::string data;           // What it wrote to its data descriptor, unchanged.
};

// The output, followed by the ending unless the command succeeded and printed something.
// Any end but exit status 0 is an error.
Outcome report(CallResult result);

}  // namespace sandcell::runner
