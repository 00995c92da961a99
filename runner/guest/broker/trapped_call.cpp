#include "runner/guest/broker/trapped_call.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <system_error>

namespace sandcell::guest {
namespace {

void require_transferred(ssize_t done, std::size_t wanted) {
  if (done != static_cast<ssize_t>(wanted))
    throw std::system_error(EFAULT, std::generic_category());
}

iovec remote(std::uint64_t address, std::size_t size) {
  return {std::bit_cast<void*>(address), size};
}

}  // namespace

std::optional<TrappedCall> TrappedCall::next(int listener) {
  seccomp_notif request{};
  if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request) == 0)
    return TrappedCall(listener, request);
  if (errno == ENOENT || errno == EINTR) return std::nullopt;
  os::throw_errno("cannot receive a trapped system call");
}

void TrappedCall::read(std::uint64_t address, void* into, std::size_t size) const {
  const iovec ours{into, size};
  const iovec theirs = remote(address, size);
  require_transferred(process_vm_readv(thread(), &ours, 1, &theirs, 1, 0), size);
  require_waiting();
}

void TrappedCall::write(std::uint64_t address, const void* from, std::size_t size) const {
  const iovec ours{const_cast<void*>(from), size};
  const iovec theirs = remote(address, size);
  require_waiting();
  require_transferred(process_vm_writev(thread(), &ours, 1, &theirs, 1, 0), size);
}

os::Fd TrappedCall::borrow(pid_t process, int descriptor) const {
  const auto owner = os::checked(static_cast<int>(syscall(SYS_pidfd_open, process, 0)), "pidfd");
  require_waiting();
  return os::checked(static_cast<int>(syscall(SYS_pidfd_getfd, owner.get(), descriptor, 0)),
                     "pidfd_getfd");
}

int TrappedCall::give(const os::Fd& descriptor, bool close_on_exec) const {
  const seccomp_notif_addfd gift{.id = request_.id,
                                 .srcfd = static_cast<std::uint32_t>(descriptor.get()),
                                 .newfd_flags = close_on_exec ? O_CLOEXEC : 0U};
  const int number = ioctl(listener_, SECCOMP_IOCTL_NOTIF_ADDFD, &gift);
  if (number < 0) os::throw_errno("cannot give a descriptor");
  return number;
}

void TrappedCall::finish(int error) const {
  const seccomp_notif_resp response{.id = request_.id, .error = -error};
  ioctl(listener_, SECCOMP_IOCTL_NOTIF_SEND, &response);  // Fails if nobody waits any more.
}

// While the call waits, its pid cannot have passed to another process, or to a thread of ours.
void TrappedCall::require_waiting() const {
  if (ioctl(listener_, SECCOMP_IOCTL_NOTIF_ID_VALID, &request_.id) < 0) os::throw_errno("gone");
}

}  // namespace sandcell::guest
