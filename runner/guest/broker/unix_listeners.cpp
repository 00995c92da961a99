#include "runner/guest/broker/unix_listeners.hpp"

#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <linux/unix_diag.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstring>
#include <string_view>

#include "os/fd.hpp"

// See sock_diag(7).
namespace sandcell::guest {
namespace {

constexpr unsigned minor_bits = 20;  // In the kernel's own device numbers.

template <typename T>
T peek(std::string_view bytes) {
  T value{};
  std::memcpy(&value, bytes.data(), std::min(sizeof value, bytes.size()));
  return value;
}

// Takes one padded record off the front, and returns what follows its header.
std::string_view take_record(std::string_view& bytes, std::size_t header, std::size_t length) {
  length = std::max(length, header);
  const auto body = bytes.substr(header, length - header);
  bytes.remove_prefix(std::min<std::size_t>(NLMSG_ALIGN(length), bytes.size()));
  return body;
}

UnixListener parse_listener(std::string_view bytes) {
  UnixListener listener{.socket_inode = peek<unix_diag_msg>(bytes).udiag_ino};
  bytes.remove_prefix(std::min(sizeof(unix_diag_msg), bytes.size()));
  while (bytes.size() >= sizeof(nlattr)) {
    const auto attribute = peek<nlattr>(bytes);
    const auto value = take_record(bytes, sizeof attribute, attribute.nla_len);
    if (attribute.nla_type == UNIX_DIAG_NAME) listener.name = value;
    if (attribute.nla_type == UNIX_DIAG_VFS) {
      const auto file = peek<unix_diag_vfs>(value);
      listener.file_inode = file.udiag_vfs_ino;
      listener.device_major = file.udiag_vfs_dev >> minor_bits;
      listener.device_minor = file.udiag_vfs_dev & ((1U << minor_bits) - 1);
    }
  }
  return listener;
}

bool ask(const os::Fd& kernel) {
  const struct {
    nlmsghdr header;
    unix_diag_req body;
  } request{{.nlmsg_len = sizeof request,
             .nlmsg_type = SOCK_DIAG_BY_FAMILY,
             .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP},
            {.sdiag_family = AF_UNIX,
             .udiag_states = 1U << TCP_LISTEN,
             .udiag_show = UDIAG_SHOW_NAME | UDIAG_SHOW_VFS}};
  return send(kernel.get(), &request, sizeof request, 0) == sizeof request;
}

}  // namespace

std::vector<UnixListener> unix_listeners() {
  const os::Fd kernel(socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  if (!kernel || !ask(kernel)) return {};

  std::vector<UnixListener> listeners;
  std::string buffer(std::size_t{32} << 10, '\0');
  while (true) {
    sockaddr_nl sender{};
    socklen_t sender_size = sizeof sender;
    const ssize_t size = recvfrom(kernel.get(), buffer.data(), buffer.size(), 0,
                                  reinterpret_cast<sockaddr*>(&sender), &sender_size);
    if (size <= 0 || sender.nl_pid != 0) return {};  // Only the kernel is believed.
    for (std::string_view rest(buffer.data(), size); rest.size() >= sizeof(nlmsghdr);) {
      const auto header = peek<nlmsghdr>(rest);
      if (header.nlmsg_type == NLMSG_DONE) return listeners;
      if (header.nlmsg_type != SOCK_DIAG_BY_FAMILY) return {};
      listeners.push_back(parse_listener(take_record(rest, sizeof header, header.nlmsg_len)));
    }
  }
}

}  // namespace sandcell::guest
