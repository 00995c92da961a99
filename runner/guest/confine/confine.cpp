#include "runner/guest/confine/confine.hpp"

#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "runner/guest/broker/broker.hpp"
#include "runner/guest/confine/landlock.hpp"
#include "runner/guest/confine/syscall_rules.hpp"

namespace sandcell::guest {
namespace {

// With no_new_privs, not even root gets a capability back from exec.
void drop_privileges() {
  __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
  const std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 || syscall(SYS_capset, &header, none.data()) < 0) {
    os::throw_errno("cannot drop privileges");
  }
}

}  // namespace

void confine(const wire::Confinement& confinement, const std::vector<os::Fd>& writable_files) {
  if (getpid() != 1) throw std::runtime_error("not the first process of a pid namespace");
  drop_privileges();
  const std::uint32_t abi = std::min(landlock_abi(), confinement.max_landlock_abi);
  ListedSockets listed(confinement.host_sockets);
  apply_landlock(abi, confinement, writable_files, listed);
  refuse_dangerous_syscalls();
  if (abi < landlock_abi_for_sockets && !confinement.all_host_sockets) {
    start_socket_broker(confinement, std::move(listed));
  }
}

}  // namespace sandcell::guest
