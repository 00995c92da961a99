#include "server/transport/inherited_stream.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <system_error>

namespace sandcell::server {
namespace {

using Direction = InheritedStream::Direction;

bool has_type(int fd, mode_t type) {
  struct stat status{};
  return ::fstat(fd, &status) == 0 && (status.st_mode & S_IFMT) == type;
}

os::Fd reopen_pipe(int fd, Direction direction) {
  if (!has_type(fd, S_IFIFO)) return {};
  try {
    return os::reopen(fd, (direction == Direction::in ? O_RDONLY : O_WRONLY) | O_NONBLOCK);
  } catch (const std::system_error&) {
    return {};  // Another user's pipe, as under sudo. It works without, at one more call a time.
  }
}

// A descriptor that is readable while `fd` is ready. The loop watches this one instead, because
// Asio sets O_NONBLOCK on whatever it waits for.
os::Fd readiness_of(int fd, Direction direction) {
  const std::string failure = direction == Direction::in ? "cannot use stdin" : "cannot use stdout";
  os::Fd poller = os::checked(::epoll_create1(EPOLL_CLOEXEC), failure);
  epoll_event event{.events = direction == Direction::in ? EPOLLIN : EPOLLOUT};
  if (::epoll_ctl(poller.get(), EPOLL_CTL_ADD, fd, &event) == 0) return poller;
  if (errno != EPERM) os::throw_errno(failure);
  return os::checked(::eventfd(1, EFD_CLOEXEC), failure);  // A file or /dev/null: always ready.
}

// Also true after a hang-up or an error.
bool reports(int fd, short events) {
  pollfd request{.fd = fd, .events = events};
  return ::poll(&request, 1, 0) > 0;
}

std::optional<std::size_t> outcome(ssize_t count) {
  if (count > 0) return static_cast<std::size_t>(count);
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return 0;
  return std::nullopt;
}

}  // namespace

InheritedStream::InheritedStream(int fd, Direction direction)
    : fd_(fd),
      is_socket_(has_type(fd, S_IFSOCK)),
      own_pipe_(reopen_pipe(fd, direction)),
      readiness_(readiness_of(fd, direction)) {}

std::optional<std::size_t> InheritedStream::read(std::span<char> buffer) {
  if (own_pipe_) return outcome(::read(own_pipe_.get(), buffer.data(), buffer.size()));
  if (is_socket_) return outcome(::recv(fd_, buffer.data(), buffer.size(), MSG_DONTWAIT));
  if (!reports(fd_, POLLIN)) return 0;
  return outcome(::read(fd_, buffer.data(), buffer.size()));
}

std::optional<std::size_t> InheritedStream::write(std::string_view bytes) {
  if (own_pipe_) return outcome(::write(own_pipe_.get(), bytes.data(), bytes.size()));
  if (is_socket_)
    return outcome(::send(fd_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL));
  if (!reports(fd_, POLLOUT)) return 0;
  // POLLOUT promises room for no more than this.
  return outcome(::write(fd_, bytes.data(), std::min<std::size_t>(bytes.size(), PIPE_BUF)));
}

bool InheritedStream::hung_up() const { return reports(fd_, POLLRDHUP); }

}  // namespace sandcell::server
