#include "runner/sandbox/network/inner_sockets.hpp"

#include <netinet/in.h>
#include <sys/socket.h>

#include <cstring>

#include "net/channel.hpp"

namespace sandcell::runner {
namespace {

// Well below the backlog at which the guest is given up on.
constexpr std::size_t most_unanswered = 32;

int option_of(const os::Fd& socket, int name) {
  int value = 0;
  socklen_t size = sizeof value;
  return getsockopt(socket.get(), SOL_SOCKET, name, &value, &size) == 0 ? value : -1;
}

bool is_socket(const os::Fd& socket, int family, int type) {
  return option_of(socket, SO_DOMAIN) == family && option_of(socket, SO_TYPE) == type &&
         option_of(socket, SO_PROTOCOL) == (type == SOCK_STREAM ? IPPROTO_TCP : IPPROTO_UDP);
}

}  // namespace

os::Task<os::Fd> InnerSockets::make(std::shared_ptr<InnerSockets> self, int family, int type) {
  while (self->unanswered_.size() >= most_unanswered) co_await self->changed_.wait();
  const auto request = std::make_shared<Request>(Request{family, type});
  if (self->ask_) {
    self->unanswered_.push_back(request);
    self->ask_({static_cast<std::uint32_t>(family), static_cast<std::uint32_t>(type)});
  }
  while (self->ask_ && !request->error) co_await self->changed_.wait();
  if (!self->ask_) throw net::Broken("the sandbox has ended");
  if (!request->socket) throw net::Broken(std::strerror(request->error.value_or(0)));
  co_return std::move(request->socket);
}

bool InnerSockets::take_answer(const wire::SocketMade& answer, std::vector<os::Fd> descriptors) {
  if (unanswered_.empty() || descriptors.size() != (answer.error == 0 ? 1U : 0U)) return false;
  Request& request = *unanswered_.front();
  if (answer.error == 0) {
    if (!is_socket(descriptors.front(), request.family, request.type)) return false;
    request.socket = std::move(descriptors.front());
  }
  request.error = static_cast<int>(answer.error);
  unanswered_.pop_front();
  changed_.notify_all();
  return true;
}

void InnerSockets::shut() {
  ask_ = nullptr;
  unanswered_.clear();
  changed_.notify_all();
}

bool is_tcp_listener(const os::Fd& socket) {
  return is_socket(socket, AF_INET, SOCK_STREAM) && option_of(socket, SO_ACCEPTCONN) == 1;
}

}  // namespace sandcell::runner
