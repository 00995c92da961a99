#include "net/socket.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <cstring>

#include "os/loop/log.hpp"

namespace sandcell::net {
namespace {

namespace asio = boost::asio;
using asio::posix::descriptor_base;

// A reader may hold its last block for as long as the other side stalls. Large blocks are faster,
// so a few may be out at once, and the other reads are small.
constexpr std::size_t large_block = 262144;
constexpr std::size_t small_block = 16384;
constexpr std::size_t most_large_blocks = 32;

std::size_t& large_blocks_held() {
  static std::size_t count = 0;
  return count;
}

[[noreturn]] void throw_broken() {
  const int code = errno;
  throw Broken(std::strerror(code), code);
}

void enable(int socket, int level, int option) {
  const int on = 1;
  ::setsockopt(socket, level, option, &on, sizeof(on));
}

}  // namespace

struct Socket::Descriptor {
  asio::posix::stream_descriptor stream{os::loop()};
  boost::system::error_code ignored;  // The call that follows a wait finds any error itself.

  os::Task<> wait(descriptor_base::wait_type readiness) {
    return stream.async_wait(readiness, asio::redirect_error(asio::use_awaitable, ignored));
  }
};

Socket::Socket(os::Fd fd) : descriptor_(std::make_unique<Descriptor>()) {
  enable(fd.get(), IPPROTO_TCP, TCP_NODELAY);
  descriptor_->stream.assign(fd.get());
  fd.release();
  descriptor_->stream.non_blocking(true);
}

Socket::~Socket() { hold_large_block(false); }

void Socket::hold_large_block(bool holds) {
  if (std::exchange(holds_large_block_, holds)) --large_blocks_held();
  if (holds) ++large_blocks_held();
}

int Socket::fd() const {
  if (closed_) throw Broken("the connection timed out or was closed");
  return descriptor_->stream.native_handle();
}

os::Task<> Socket::connect(Address address) {
  // A second call says how the first one went.
  while (::connect(fd(), address.data(), address.length) != 0) {
    if (errno == EISCONN) break;
    if (errno != EINPROGRESS && errno != EALREADY) throw_broken();
    if (errno == EINPROGRESS) continue;  // A loopback connection is made by now.
    co_await descriptor_->wait(descriptor_base::wait_write);
  }
}

bool Socket::is_quiet() const {
  char byte = 0;
  return !closed_ && !has_unread() && ::recv(fd(), &byte, 1, MSG_PEEK) < 0 && errno == EAGAIN;
}

Socket::Peer Socket::peer() const {
  if (closed_) return Peer::gone;
  pollfd state{.fd = fd(), .events = POLLRDHUP | POLLOUT};
  ::poll(&state, 1, 0);
  if ((state.revents & POLLERR) != 0) return Peer::gone;
  return (state.revents & state.events) == state.events ? Peer::finished : Peer::present;
}

// Waits first, so that a fast sender cannot keep the loop to itself. Only a new client's first
// bytes, which are usually there already, are read at once.
os::Task<std::string_view> Socket::receive() {
  static std::array<char, large_block> shared;
  hold_large_block(false);
  for (;;) {
    const bool at_once = std::exchange(is_untouched_, false) || closed_;
    if (!at_once) co_await descriptor_->wait(descriptor_base::wait_read);
    const std::size_t most = large_blocks_held() < most_large_blocks ? large_block : small_block;
    const ssize_t count = ::recv(fd(), shared.data(), most, 0);
    if (count >= 0) {
      hold_large_block(static_cast<std::size_t>(count) > small_block);
      last_active_ = os::Clock::now();
      co_return std::string_view(shared.data(), static_cast<std::size_t>(count));
    }
    if (errno != EAGAIN && errno != EINTR) throw_broken();
  }
}

std::size_t Socket::write_now(std::string_view bytes) {
  is_untouched_ = false;
  const ssize_t count = ::send(fd(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  // A reset is reported once. After this, reading would find an ordinary end.
  if (count < 0 && errno == ECONNRESET) was_reset_ = true;
  if (count < 0 && errno != EAGAIN && errno != EINTR) throw_broken();
  if (count <= 0) return 0;
  last_active_ = os::Clock::now();
  return static_cast<std::size_t>(count);
}

os::Task<> Socket::write(std::string_view bytes) {
  const std::string rest(bytes.substr(write_now(bytes)));
  for (std::string_view left = rest; !left.empty(); left.remove_prefix(write_now(left))) {
    co_await descriptor_->wait(descriptor_base::wait_write);
  }
}

os::Task<> Socket::finish_writing() {
  ::shutdown(fd(), SHUT_WR);
  has_finished_writing_ = true;
  co_return;
}

void Socket::close() {
  closed_ = true;
  descriptor_->stream.close(descriptor_->ignored);
}

void Socket::abort() {
  const ::linger reset{.l_onoff = 1, .l_linger = 0};
  if (!closed_ && !has_finished_writing_) {
    ::setsockopt(fd(), SOL_SOCKET, SO_LINGER, &reset, sizeof(reset));
  }
  close();
}

os::Fd make_socket(const Address& address, int type) {
  return os::checked(::socket(address.storage.ss_family, type | SOCK_CLOEXEC | SOCK_NONBLOCK, 0),
                     "cannot make a socket for " + address.text());
}

os::Fd listen_on(const Address& address) {
  os::Fd listener = make_socket(address, SOCK_STREAM);
  enable(listener.get(), SOL_SOCKET, SO_REUSEADDR);
  if (::bind(listener.get(), address.data(), address.length) != 0 ||
      ::listen(listener.get(), SOMAXCONN) != 0) {
    os::throw_errno("cannot listen on " + address.text());
  }
  return listener;
}

Acceptor::Acceptor(os::Fd listener, std::function<void(os::Fd)> accepted)
    : listener_(std::move(listener)), accepted_(std::move(accepted)) {
  os::set_nonblocking(listener_.fd());
  resume();
}

void Acceptor::resume() {
  listener_.while_readable([this] { accept_one(); });
}

void Acceptor::accept_one() {
  os::Fd connection(::accept4(listener_.fd(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
  if (!connection && (errno == EAGAIN || errno == EINTR || errno == ECONNABORTED)) return;
  try {
    if (connection) return accepted_(std::move(connection));
  } catch (const std::system_error& error) {
    os::log_warning(std::string("a connection was dropped: ") + error.what());
  }
  // Out of descriptors, most likely. The listener stays readable, and would spin the loop.
  listener_.stop_reading();
  retry_.after(std::chrono::milliseconds(100), [this] { resume(); });
}

}  // namespace sandcell::net
