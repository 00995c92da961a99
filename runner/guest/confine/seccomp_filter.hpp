#pragma once

#include <seccomp.h>

#include <cstdint>
#include <initializer_list>
#include <memory>

#include "os/fd.hpp"

namespace sandcell::guest {

// Allows every system call that no rule names. One made for another architecture, whose numbers the
// rules would not match, kills the process.
class SeccompFilter {
 public:
  SeccompFilter();

  void add(std::uint32_t action, int call, std::initializer_list<scmp_arg_cmp> conditions = {});

  // Applies to the calling thread and all that it starts.
  void load();

  // After load(): where the calls with the action SCMP_ACT_NOTIFY arrive.
  os::Fd take_listener();

 private:
  std::unique_ptr<void, void (*)(scmp_filter_ctx)> context_;
};

constexpr scmp_arg_cmp masked_equals(unsigned argument, std::uint64_t mask, std::uint64_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, mask, value};
}

// The kernel ignores the upper half of an int argument, so a rule must as well.
constexpr scmp_arg_cmp int_equals(unsigned argument, std::uint32_t value) {
  return masked_equals(argument, UINT32_MAX, value);
}

}  // namespace sandcell::guest
