#include "runner/guest/confine/syscall_rules.hpp"

#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <cerrno>

#include "runner/guest/confine/seccomp_filter.hpp"

namespace sandcell::guest {
namespace {

constexpr std::uint32_t forbidden = SCMP_ACT_ERRNO(EPERM);
// Libraries take this to mean an old kernel, and use another way.
constexpr std::uint32_t absent = SCMP_ACT_ERRNO(ENOSYS);

// These put input into a terminal, which the user's shell would run.
void refuse_typing(SeccompFilter& filter) {
  filter.add(forbidden, SCMP_SYS(ioctl), {int_equals(1, TIOCSTI)});
  filter.add(forbidden, SCMP_SYS(ioctl), {int_equals(1, TIOCLINUX)});
}

// A new user namespace gives back the capabilities that all other namespace and mount calls need.
void refuse_namespaces(SeccompFilter& filter) {
  constexpr auto new_user = masked_equals(0, CLONE_NEWUSER, CLONE_NEWUSER);
  filter.add(forbidden, SCMP_SYS(unshare), {new_user});
  filter.add(forbidden, SCMP_SYS(clone), {new_user});
  filter.add(absent, SCMP_SYS(clone3));  // Its flags are in memory, where a filter cannot look.
  for (const int call : {SCMP_SYS(setns), SCMP_SYS(mount), SCMP_SYS(umount2), SCMP_SYS(pivot_root),
                         SCMP_SYS(open_tree), SCMP_SYS(move_mount), SCMP_SYS(fsopen),
                         SCMP_SYS(fspick), SCMP_SYS(open_by_handle_at)}) {
    filter.add(forbidden, call);
  }
}

void refuse_kernel_interfaces(SeccompFilter& filter) {
  // io_uring makes system calls that no filter sees.
  for (const int call :
       {SCMP_SYS(io_uring_setup), SCMP_SYS(io_uring_enter), SCMP_SYS(io_uring_register)}) {
    filter.add(absent, call);
  }
  // The user's keyrings and the kernel's log are shared with the host.
  for (const int call :
       {SCMP_SYS(add_key), SCMP_SYS(keyctl), SCMP_SYS(request_key), SCMP_SYS(syslog)}) {
    filter.add(forbidden, call);
  }
  // The usual tools of kernel exploits.
  for (const int call :
       {SCMP_SYS(bpf), SCMP_SYS(perf_event_open), SCMP_SYS(userfaultfd), SCMP_SYS(kexec_load),
        SCMP_SYS(init_module), SCMP_SYS(finit_module), SCMP_SYS(delete_module)}) {
    filter.add(forbidden, call);
  }
}

// Network namespaces do not hold every family: AF_VSOCK reaches a virtual machine's host.
void refuse_rare_sockets(SeccompFilter& filter) {
  constexpr std::uint32_t unsupported = SCMP_ACT_ERRNO(EAFNOSUPPORT);
  filter.add(unsupported, SCMP_SYS(socketpair), {{0, SCMP_CMP_NE, AF_UNIX}});
  filter.add(unsupported, SCMP_SYS(socket), {{0, SCMP_CMP_GT, AF_NETLINK}});
  for (unsigned family = AF_INET + 1; family < AF_NETLINK; ++family) {
    if (family != AF_INET6) filter.add(unsupported, SCMP_SYS(socket), {{0, SCMP_CMP_EQ, family}});
  }
}

// Having the guest's uid is enough to starve it of descriptors or processor time.
void protect_guest(SeccompFilter& filter) {
  filter.add(forbidden, SCMP_SYS(prlimit64), {int_equals(0, 1), {2, SCMP_CMP_NE, 0}});
  filter.add(forbidden, SCMP_SYS(sched_setscheduler), {int_equals(0, 1)});
  filter.add(forbidden, SCMP_SYS(sched_setattr), {int_equals(0, 1)});
}

}  // namespace

void refuse_dangerous_syscalls() {
  SeccompFilter filter;
  refuse_typing(filter);
  refuse_namespaces(filter);
  refuse_kernel_interfaces(filter);
  refuse_rare_sockets(filter);
  protect_guest(filter);
  filter.load();
}

}  // namespace sandcell::guest
