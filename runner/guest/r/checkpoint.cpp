#include "runner/guest/r/checkpoint.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "os/fd.hpp"
#include "runner/guest/r/channel.hpp"
#include "runner/guest/r/descriptors.hpp"
#include "runner/guest/r/requests.hpp"
#include "runner/guest/r/temp_directory.hpp"
#include "runner/guest/r/threads.hpp"
#include "runner/guest/r/waking.hpp"

namespace sandcell::guest::r {
namespace {

constexpr int longest_parking_ms = 10'000;
constexpr std::size_t waking_descriptors = 5;

// No handler of R's or of a package's may run in a copy until it wakes.
class BlockedSignals {
 public:
  BlockedSignals() {
    sigfillset(&all_);
    pthread_sigmask(SIG_SETMASK, &all_, &before_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

  void discard_pending() const {
    const timespec no_wait{};
    while (sigtimedwait(&all_, nullptr, &no_wait) > 0) continue;
  }

 private:
  sigset_t all_{};
  sigset_t before_{};
};

// Waits for a byte or the end. False if neither came in time.
bool await_peer(const os::Fd& socket) {
  pollfd event{.fd = socket.get(), .events = POLLIN};
  char byte = 0;
  return poll(&event, 1, longest_parking_ms) > 0 && read(socket.get(), &byte, 1) >= 0;
}

// Gives the pid of a process in between, which has ended, and 0 in its child. That one only borrows
// our memory: copying the page tables, and freeing them, is nearly all that a fork costs.
[[gnu::noinline]] pid_t fork_grandchild() {
  // NOLINTBEGIN(clang-analyzer-*fork,bugprone-unsafe-functions): we are stopped meanwhile.
  const pid_t middle = vfork();
  if (middle == 0 && fork() != 0) _exit(EXIT_SUCCESS);
  return middle;
  // NOLINTEND(clang-analyzer-*fork,bugprone-unsafe-functions)
}

// The worker's half of a handshake with park().
void see_off(pid_t middle, const os::Fd& copy) {
  waitpid(middle, nullptr, 0);
  await_peer(copy);
  shutdown(copy.get(), SHUT_WR);  // The copy is the guest's child now.
  await_peer(copy);
}

void park(os::Fd line, os::Fd worker, Snapshot& snapshot) {
  setpgid(0, 0);
  // Some packages close theirs in any fork.
  std::erase_if(snapshot.descriptors,
                [](const Descriptor& each) { return fcntl(each.number, F_GETFD) < 0; });
  for (const Descriptor& descriptor : snapshot.descriptors) release(descriptor);
  for (int number = 0; number <= STDERR_FILENO; ++number) dup2(line.get(), number);
  os::write_all(worker.get(), "!");
  if (!await_peer(worker)) _exit(EXIT_FAILURE);
  os::write_all(line.get(), std::to_string(getpid()));
}

void sleep_until_woken() {
  std::vector<os::Fd> descriptors = receive_descriptors(STDIN_FILENO);
  if (descriptors.size() != waking_descriptors) {
    release_temp_directory();
    _exit(EXIT_SUCCESS);
  }
  for (int number = 0; number <= STDERR_FILENO; ++number) dup2(descriptors[number].get(), number);
  open_channel(std::move(descriptors[3]), std::move(descriptors[4]));
}

// Gives nothing in the live worker, and its snapshot in a copy that has woken.
std::optional<Snapshot> fork_copy(os::Fd line) {
  std::vector<int> own = channel_descriptors();
  own.insert(own.end(), {line.get(), share_temp_directory()});
  // The package gives up its threads in any fork, and has to be told again.
  if (has_library("/data.table/")) call_to_the_end("note_data_table_threads", "");
  Snapshot snapshot{.complete = quiesce_threads(), .descriptors = survey_descriptors(own)};
  auto [copy, worker] = os::make_socket_pair(SOCK_STREAM);

  const BlockedSignals signals;
  if (const pid_t middle = fork_grandchild(); middle != 0) {
    worker.reset();
    if (middle > 0) see_off(middle, copy);
    return std::nullopt;
  }
  try {
    copy.reset();
    park(std::move(line), std::move(worker), snapshot);
    sleep_until_woken();
    for (Descriptor& descriptor : snapshot.descriptors) revive(descriptor);
  } catch (const std::exception&) {
    _exit(EXIT_FAILURE);
  }
  signals.discard_pending();
  return snapshot;
}

}  // namespace

void serve_checkpoint() {
  std::optional<Snapshot> woken;
  try {
    std::vector<os::Fd> line = receive_from_line();
    if (line.size() == 1) woken = fork_copy(std::move(line.front()));
  } catch (const std::exception&) {
    woken.reset();  // Out of descriptors, say. The worker may always decline.
  }
  if (!woken) return send(Letter::answer);
  receive({Letter::wake});
  wake(std::move(*woken));
}

}  // namespace sandcell::guest::r
