#include "runner/guest/confine/seccomp_filter.hpp"

#include <system_error>

namespace sandcell::guest {
namespace {

int check(int result) {
  if (result < 0) {
    throw std::system_error(-result, std::generic_category(), "cannot install a seccomp filter");
  }
  return result;
}

}  // namespace

SeccompFilter::SeccompFilter() : context_(seccomp_init(SCMP_ACT_ALLOW), seccomp_release) {
  if (!context_) throw std::runtime_error("this kernel has no seccomp filters");
  check(seccomp_attr_set(context_.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS));
  check(seccomp_attr_set(context_.get(), SCMP_FLTATR_API_SYSRAWRC, 1));
}

void SeccompFilter::add(std::uint32_t action, int call,
                        std::initializer_list<scmp_arg_cmp> conditions) {
  check(
      seccomp_rule_add_array(context_.get(), action, call, conditions.size(), conditions.begin()));
}

void SeccompFilter::load() { check(seccomp_load(context_.get())); }

os::Fd SeccompFilter::take_listener() { return os::Fd(check(seccomp_notify_fd(context_.get()))); }

}  // namespace sandcell::guest
