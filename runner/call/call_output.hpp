#pragma once

#include <string_view>

#include "os/fd.hpp"
#include "policy/policy.hpp"
#include "runner/output/excerpt.hpp"
#include "runner/output/outcome.hpp"
#include "runner/refusals/refusals.hpp"
#include "runner/session/output_pipe.hpp"

namespace sandcell::runner {

// What one call prints, cleaned and bounded, and what the policy refused it.
class CallOutput {
 public:
  // The policy and the paths must outlive this.
  CallOutput(os::Fd read_end, std::size_t max_bytes, const policy::Policy& policy,
             const StoragePaths& storage);

  Refusals& refusals() { return refusals_; }

  Outcome take();

 private:
  Excerpt text_;  // Not saved: a file would be gone, with the sandbox, before it was read.
  Refusals refusals_;
  OutputPipe pipe_;
};

}  // namespace sandcell::runner
