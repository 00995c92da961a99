#include "runner/sandbox/limits/mechanism.hpp"

#include <system_error>

#include "runner/sandbox/limits/cgroup.hpp"

namespace sandcell::runner {
namespace {

std::string mechanism_for(Limit limit) {
  const auto& parent = delegation_for(limit);
  if (!parent) return "the watchdog";
  try {
    Cgroup(*parent).impose(limit, 1U << 30U);
    return "a cgroup (v" + std::to_string(parent->version) + ")";
  } catch (const std::system_error&) {
    return "the watchdog";
  }
}

}  // namespace

std::string describe_limit_mechanism() {
  const std::string memory = mechanism_for(Limit::memory);
  const std::string processes = mechanism_for(Limit::processes);
  if (memory == processes) return "memory and processes are limited by " + memory;
  return "memory is limited by " + memory + ", and processes by " + processes;
}

}  // namespace sandcell::runner
