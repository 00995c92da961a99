#pragma once

#include <optional>
#include <string_view>

#include "os/fd.hpp"
#include "os/loop/writer.hpp"

namespace sandcell::runner {

// Writes all of a command's standard input without blocking, and then ends it.
class CallInput {
 public:
  CallInput(os::Fd write_end, std::string_view bytes);

 private:
  std::optional<os::Writer> writer_;
};

}  // namespace sandcell::runner
