#include "runner/sandbox/limits/breach.hpp"

#include <array>
#include <sstream>

namespace sandcell::runner {
namespace {

std::string size_text(std::uint64_t bytes) {
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; unit + 1 < units.size() && bytes != 0 && bytes % 1024 == 0; ++unit) bytes /= 1024;
  return std::to_string(bytes) + units.at(unit);
}

}  // namespace

std::string describe_breach(Limit limit, const policy::Limits& limits) {
  std::ostringstream text;
  text << "passed sandbox.limits.";
  if (limit == Limit::memory) {
    text << "memory (" << size_text(limits.memory.value_or(0));
  } else if (limit == Limit::processes) {
    text << "processes (" << limits.processes.value_or(0) << ", counting threads";
  } else {
    const std::chrono::duration<double> time =
        limits.cell_time.value_or(std::chrono::milliseconds(0));
    text << "cell_seconds (" << time.count();
  }
  text << ") and was stopped";
  return text.str();
}

}  // namespace sandcell::runner
