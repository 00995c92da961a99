#include "runner/sandbox/protection/two_views.hpp"

#include <fcntl.h>
#include <linux/nsfs.h>
#include <sched.h>
#include <sys/ioctl.h>

#include <utility>

namespace sandcell::runner {
namespace {

constexpr const char* cannot_enter = "cannot enter its namespaces";

// The guest itself may be in a user namespace beneath the one that owns its mounts.
os::Fd join_owner_and_copy_host(const os::Fd& mount_namespace) {
  const os::Fd owner = os::checked(::ioctl(mount_namespace.get(), NS_GET_USERNS), cannot_enter);
  if (::setns(owner.get(), CLONE_NEWUSER) < 0 || ::unshare(CLONE_NEWNS) < 0) {
    os::throw_errno(cannot_enter);
  }
  return os::checked(::open("/proc/self/ns/mnt", O_RDONLY | O_CLOEXEC), cannot_enter);
}

}  // namespace

TwoViews::TwoViews(os::Fd mount_namespace)
    : sandbox_(std::move(mount_namespace)), host_(join_owner_and_copy_host(sandbox_)) {}

Place TwoViews::on_host(const std::filesystem::path& path) {
  enter(host_);
  return Place(path);
}

Place TwoViews::in_sandbox(const std::filesystem::path& path) {
  enter(sandbox_);
  return Place(path);
}

void TwoViews::enter(const os::Fd& view) {
  if (current_ != &view && ::setns(view.get(), CLONE_NEWNS) < 0) os::throw_errno(cannot_enter);
  current_ = &view;
}

}  // namespace sandcell::runner
