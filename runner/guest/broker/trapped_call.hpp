#pragma once

#include <linux/seccomp.h>

#include <cstddef>
#include <cstdint>
#include <optional>

#include "os/fd.hpp"

namespace sandcell::guest {

// A system call that waits for our answer, and access to the thread that made it. Failures are
// thrown as std::system_error, with the errno that the caller should get.
class TrappedCall {
 public:
  // Blocks. Nothing if the caller was interrupted first.
  static std::optional<TrappedCall> next(int listener);

  int number() const { return request_.data.nr; }
  std::uint64_t argument(std::size_t index) const { return request_.data.args[index]; }
  pid_t thread() const { return static_cast<pid_t>(request_.pid); }

  void read(std::uint64_t address, void* into, std::size_t size) const;
  void write(std::uint64_t address, const void* from, std::size_t size) const;

  // Our own copy of one of the descriptors of the caller's process.
  os::Fd borrow(pid_t process, int descriptor) const;
  // Returns the number that the caller's copy has.
  int give(const os::Fd& descriptor, bool close_on_exec) const;

  // Lets the call return: 0, or -1 with this errno.
  void finish(int error) const;

 private:
  TrappedCall(int listener, const seccomp_notif& request)
      : listener_(listener), request_(request) {}

  void require_waiting() const;

  int listener_;
  seccomp_notif request_;
};

}  // namespace sandcell::guest
