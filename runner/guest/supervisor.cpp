#include "runner/guest/supervisor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "runner/guest/await_mounts.hpp"
#include "runner/guest/confine/confine.hpp"
#include "runner/guest/jobs.hpp"
#include "runner/guest/network.hpp"
#include "runner/wire/channel.hpp"
#include "runner/wire/codec.hpp"

namespace sandcell::guest {
namespace {

constexpr int server = wire::guest_socket;

void tell_server(const wire::Message& message) { wire::Packet(message).send(server); }

// Jobs have our uid. Not being dumpable keeps them from our memory and descriptors, and the kernel
// drops the SIGKILL and SIGSTOP that they send to pid 1. Every other signal is blocked.
void protect_self() {
  if (prctl(PR_SET_DUMPABLE, 0) < 0) os::throw_errno("cannot refuse to be traced");
  if (fcntl(server, F_SETFD, FD_CLOEXEC) < 0) os::throw_errno("no socket to the server");
  setsid();  // Fails if we lead a session already.
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
}

os::Fd watch_children() {
  sigset_t child;
  sigemptyset(&child);
  sigaddset(&child, SIGCHLD);
  return os::checked(signalfd(-1, &child, SFD_CLOEXEC), "cannot watch for ended jobs");
}

void limit_descriptors(rlim_t count) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::min(count, limit.rlim_max);
  if (setrlimit(RLIMIT_NOFILE, &limit) < 0) os::throw_errno("cannot set the descriptor limit");
}

void report_ready(const std::optional<wire::Confinement>& confinement) {
  if (!confinement || !confinement->proxy_port) return tell_server(wire::Ready{});
  const os::Fd listener = listen_on_loopback(static_cast<std::uint16_t>(*confinement->proxy_port));
  wire::Packet(wire::Ready{}, {listener.get()}).send(server);
}

// False if the server left first.
bool set_up() {
  auto received = wire::receive(server);
  if (!received) return false;
  const auto* setup = std::get_if<wire::Setup>(&received->message);
  if (setup == nullptr) throw wire::Malformed("the first message is not the set-up");

  if (setup->confinement) {
    if (received->descriptors.empty()) throw wire::Malformed("the set-up has no gate");
    if (!await_mounts(received->descriptors.back())) return false;
    received->descriptors.pop_back();
  }
  if (chdir(setup->working_directory.c_str()) < 0) {
    os::throw_errno("cannot enter the working directory " + setup->working_directory);
  }
  limit_descriptors(setup->descriptor_limit);
  if (setup->confinement) confine(*setup->confinement, received->descriptors);
  report_ready(setup->confinement);
  return true;
}

// False once the server has gone.
bool obey_server(Jobs& jobs) {
  auto received = wire::receive(server);
  if (!received) return false;
  if (auto* spawn = std::get_if<wire::Spawn>(&received->message)) {
    jobs.start(*spawn, received->descriptors);
  } else if (const auto* orphan = std::get_if<wire::Adopt>(&received->message)) {
    jobs.adopt(*orphan);
  } else if (const auto* signal = std::get_if<wire::Signal>(&received->message)) {
    jobs.signal(signal->job, static_cast<int>(signal->number));
  } else if (const auto* request = std::get_if<wire::MakeSocket>(&received->message)) {
    make_socket(*request).send(server);
  } else {
    throw wire::Malformed("the server sent an unexpected message");
  }
  return true;
}

}  // namespace

void supervise() {
  protect_self();
  const os::Fd children = watch_children();
  if (!set_up()) return;

  Jobs jobs(tell_server);
  std::array<pollfd, 2> sources{{{server, POLLIN}, {children.get(), POLLIN}}};
  while (true) {
    if (TEMP_FAILURE_RETRY(poll(sources.data(), sources.size(), -1)) < 0) {
      os::throw_errno("cannot wait");
    }
    if ((sources[0].revents & POLLHUP) != 0) return;  // What is still queued is no longer wanted.
    if (sources[0].revents != 0 && !obey_server(jobs)) return;
    signalfd_siginfo ignored{};
    if (sources[1].revents != 0 && read(children.get(), &ignored, sizeof ignored) > 0) jobs.reap();
  }
}

}  // namespace sandcell::guest
