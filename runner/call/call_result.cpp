#include "runner/call/call_result.hpp"

namespace sandcell::runner {

Outcome report(CallResult result) {
  Outcome outcome = std::move(result.output);
  outcome.is_error = result.status != 0;
  if (outcome.is_error || outcome.parts.empty()) outcome.add_notice(std::move(result.ending));
  return outcome;
}

}  // namespace sandcell::runner
