#include "os/descriptor_limit.hpp"

#include <sys/resource.h>

#include <algorithm>

namespace sandcell::os {
namespace {

std::uint32_t soft_limit() noexcept {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<std::uint32_t>(std::min<rlim_t>(limit.rlim_cur, UINT32_MAX));
}

const std::uint32_t limit_before_main = soft_limit();

}  // namespace

std::uint32_t inherited_descriptor_limit() { return limit_before_main; }

void raise_descriptor_limit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) < 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace sandcell::os
