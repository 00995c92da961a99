#include "runner/session/paused_copy.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <charconv>
#include <csignal>
#include <cstring>
#include <tuple>

#include "runner/wire/channel.hpp"

namespace sandcell::runner {
namespace {

// The copy says its pid in the sandbox, which the guest checks. The kernel adds the one outside.
std::optional<Orphan> read_report(int line) {
  std::array<char, 16> digits{};
  iovec data{digits.data(), digits.size()};
  // No room for descriptors, so the kernel drops any that come.
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(ucred))> control{};
  msghdr message{.msg_iov = &data,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
  const ssize_t size = recvmsg(line, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
  const cmsghdr* const header = CMSG_FIRSTHDR(&message);
  if (size <= 0 || header == nullptr || header->cmsg_type != SCM_CREDENTIALS) return std::nullopt;
  ucred sender{};
  std::memcpy(&sender, CMSG_DATA(header), sizeof sender);
  Orphan orphan{.host_pid = sender.pid};
  std::from_chars(digits.data(), digits.data() + size, orphan.pid);
  if (orphan.pid <= 0 || orphan.host_pid <= 0) return std::nullopt;
  return orphan;
}

void ask_for_credentials(int line, int wanted) {
  setsockopt(line, SOL_SOCKET, SO_PASSCRED, &wanted, sizeof wanted);
}

}  // namespace

PausedCopy::PausedCopy(const std::shared_ptr<Sandbox>& sandbox, std::string libraries)
    : sandbox_(sandbox), libraries_(std::move(libraries)) {
  std::tie(line_, far_end_) = os::make_socket_pair(SOCK_SEQPACKET);
  os::set_nonblocking(line_.get());
  ask_for_credentials(line_.get(), 1);
}

PausedCopy::~PausedCopy() {
  if (const auto sandbox = sandbox_.lock(); sandbox && job_) sandbox->signal(*job_, SIGKILL);
}

void PausedCopy::settle() {
  const os::Fd far_end = std::move(far_end_);
  const auto sandbox = sandbox_.lock();
  if (!far_end || !sandbox) return;
  if (const auto orphan = read_report(line_.get())) {
    job_ = sandbox->adopt_spare(*orphan, far_end.get());
  }
  ask_for_credentials(line_.get(), 0);
}

bool PausedCopy::alive() const {
  const auto sandbox = sandbox_.lock();
  pollfd line{line_.get(), POLLIN};  // It has nothing more to say, so any event is its end.
  return job_ && sandbox && sandbox->has_job(*job_) && poll(&line, 1, 0) == 0;
}

JobId PausedCopy::wake(const std::vector<int>& descriptors) {
  wire::Packet(wire::Descriptors{}, descriptors).send(line_.get());
  const JobId job = std::exchange(job_, std::nullopt).value_or(0);
  sandbox_.lock()->employ_spare(job, descriptors);
  return job;
}

}  // namespace sandcell::runner
