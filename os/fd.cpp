#include "os/fd.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace sandcell::os {

void throw_errno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

void Fd::reset(int number) {
  if (number_ >= 0) ::close(number_);
  number_ = number;
}

Fd checked(int number, const std::string& what) {
  if (number < 0) throw_errno(what);
  return Fd(number);
}

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot make a pipe");
  return {Fd(ends[0]), Fd(ends[1])};
}

std::pair<Fd, Fd> make_socket_pair(int type) {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, type | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_errno("cannot make a socket pair");
  }
  return {Fd(ends[0]), Fd(ends[1])};
}

Fd duplicate(int fd) {
  return checked(::fcntl(fd, F_DUPFD_CLOEXEC, 3), "cannot duplicate a descriptor");
}

Fd reopen(int fd, int flags) {
  const std::string link = "/proc/self/fd/" + std::to_string(fd);
  return checked(::open(link.c_str(), flags | O_CLOEXEC), "cannot open " + link);
}

void set_nonblocking(int fd) {
  if (::fcntl(fd, F_SETFL, ::fcntl(fd, F_GETFL) | O_NONBLOCK) != 0) {
    throw_errno("cannot make a descriptor non-blocking");
  }
}

void write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(fd, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno != EINTR) {
      throw_errno("cannot write");
    }
  }
}

}  // namespace sandcell::os
