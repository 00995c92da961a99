#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "os/fd.hpp"
#include "os/loop/condition.hpp"
#include "os/loop/task.hpp"
#include "runner/wire/messages.hpp"

namespace sandcell::runner {

// Gets sockets from the guest. A socket stays in the network namespace that it was made in, so
// with these the server can talk to the sandbox's loopback.
class InnerSockets : public std::enable_shared_from_this<InnerSockets> {
 public:
  explicit InnerSockets(std::function<void(const wire::MakeSocket&)> ask) : ask_(std::move(ask)) {}

  // A new, unbound socket. Throws net::Broken.
  os::Task<os::Fd> make(int family, int type) { return make(shared_from_this(), family, type); }

  // False if it is not what was asked for.
  bool take_answer(const wire::SocketMade& answer, std::vector<os::Fd> descriptors);

  // Fails every request, waiting or later.
  void shut();

 private:
  struct Request {
    int family = 0;
    int type = 0;
    std::optional<int> error;  // Set by the answer.
    os::Fd socket;
  };

  static os::Task<os::Fd> make(std::shared_ptr<InnerSockets> self, int family, int type);

  std::function<void(const wire::MakeSocket&)> ask_;
  std::deque<std::shared_ptr<Request>> unanswered_;
  os::Condition changed_;
};

// Whether the descriptor is a listening IPv4 TCP socket.
bool is_tcp_listener(const os::Fd& socket);

}  // namespace sandcell::runner
