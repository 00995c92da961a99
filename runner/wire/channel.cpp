#include "runner/wire/channel.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "runner/wire/codec.hpp"

namespace sandcell::wire {
namespace {

constexpr std::size_t max_packet_bytes = std::size_t{16} << 10;

// The whole of a packet whose message is in its last descriptor. No message is this short.
constexpr std::string_view in_file = "F";

struct alignas(cmsghdr) ControlBuffer {
  std::array<char, CMSG_SPACE((max_descriptors + 1) * sizeof(int))> bytes{};
};

os::Fd write_memory_file(std::string_view bytes) {
  auto file = os::checked(memfd_create("message", MFD_CLOEXEC), "cannot make a memory file");
  os::write_all(file.get(), bytes);
  return file;
}

std::string read_memory_file(const os::Fd& file) {
  // Only memory files have seals. Reading any other kind might block.
  struct stat status{};
  if (fcntl(file.get(), F_GET_SEALS) < 0 || fstat(file.get(), &status) < 0 ||
      static_cast<std::size_t>(status.st_size) > max_message_bytes) {
    throw Malformed("a message is not in a memory file of a fitting size");
  }
  std::string bytes(status.st_size, '\0');
  if (pread(file.get(), bytes.data(), bytes.size(), 0) != status.st_size) {
    throw Malformed("a message's file cannot be read");
  }
  return bytes;
}

void attach(const std::vector<os::Fd>& descriptors, msghdr& header, ControlBuffer& control) {
  const std::size_t size = descriptors.size() * sizeof(int);
  header.msg_control = control.bytes.data();
  header.msg_controllen = CMSG_SPACE(size);
  auto* part = reinterpret_cast<cmsghdr*>(control.bytes.data());
  part->cmsg_level = SOL_SOCKET;
  part->cmsg_type = SCM_RIGHTS;
  part->cmsg_len = CMSG_LEN(size);
  for (std::size_t i = 0; i < descriptors.size(); ++i) {
    const int number = descriptors[i].get();
    std::memcpy(CMSG_DATA(part) + i * sizeof number, &number, sizeof number);
  }
}

std::vector<os::Fd> detach(msghdr& header) {
  std::vector<os::Fd> descriptors;
  for (cmsghdr* part = CMSG_FIRSTHDR(&header); part != nullptr; part = CMSG_NXTHDR(&header, part)) {
    if (part->cmsg_level != SOL_SOCKET || part->cmsg_type != SCM_RIGHTS) continue;
    for (std::size_t at = 0; CMSG_LEN(at) < part->cmsg_len; at += sizeof(int)) {
      int number = -1;
      std::memcpy(&number, CMSG_DATA(part) + at, sizeof number);
      descriptors.emplace_back(number);
    }
  }
  return descriptors;
}

}  // namespace

Packet::Packet(const Message& message, const std::vector<int>& descriptors)
    : bytes_(encode(message)) {
  if (bytes_.size() > max_message_bytes) {
    throw std::length_error("the command and its environment are larger than 16 MiB");
  }
  if (descriptors.size() > max_descriptors) throw std::length_error("too many descriptors");
  for (const int descriptor : descriptors) descriptors_.push_back(os::duplicate(descriptor));
  if (bytes_.size() > max_packet_bytes) {
    descriptors_.push_back(write_memory_file(bytes_));
    bytes_ = in_file;
  }
}

Packet::Outcome Packet::send(int socket) const {
  iovec data{const_cast<char*>(bytes_.data()), bytes_.size()};
  msghdr header{.msg_iov = &data, .msg_iovlen = 1};
  ControlBuffer control;
  if (!descriptors_.empty()) attach(descriptors_, header, control);

  if (TEMP_FAILURE_RETRY(sendmsg(socket, &header, MSG_NOSIGNAL)) >= 0) return Outcome::sent;
  if (errno == EAGAIN) return Outcome::would_block;
  if (errno == EPIPE || errno == ECONNRESET) return Outcome::closed;
  os::throw_errno("cannot send a message");
}

std::optional<Received> receive(int socket) {
  std::string bytes(max_packet_bytes, '\0');
  iovec data{bytes.data(), bytes.size()};
  ControlBuffer control;
  msghdr header{.msg_iov = &data,
                .msg_iovlen = 1,
                .msg_control = control.bytes.data(),
                .msg_controllen = control.bytes.size()};

  const auto size = TEMP_FAILURE_RETRY(recvmsg(socket, &header, MSG_CMSG_CLOEXEC));
  if (size < 0 && errno == ECONNRESET) return std::nullopt;
  if (size < 0) os::throw_errno("cannot receive a message");
  auto descriptors = detach(header);
  if (size == 0) return std::nullopt;
  if ((header.msg_flags & (MSG_TRUNC | MSG_CTRUNC)) != 0) {
    throw Malformed("a packet or its descriptors did not fit");
  }

  bytes.resize(size);
  if (bytes == in_file && !descriptors.empty()) {
    bytes = read_memory_file(descriptors.back());
    descriptors.pop_back();
  }
  return Received{decode(bytes), std::move(descriptors)};
}

}  // namespace sandcell::wire
