#include "runner/sandbox/guest_process.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "runner/sandbox/sandbox.hpp"
#include "runner/wire/messages.hpp"

namespace sandcell::runner {
namespace {

constexpr auto time_to_leave = std::chrono::seconds(5);
constexpr std::size_t max_diagnostics = 2048;

ChildProcess start(bool enforced, const PreparedLaunch& launch, std::vector<std::string> arguments,
                   const os::Fd& errors, const os::Fd& socket, std::function<void(int)> on_exit) {
  if (enforced) {
    arguments.push_back(launch.executable());
    arguments.insert(arguments.end(), launch.arguments().begin(), launch.arguments().end());
    arguments.emplace_back("--");
  }
  arguments.insert(arguments.end(), {guest_executable(), "init"});

  const auto null = os::checked(open("/dev/null", O_RDWR | O_CLOEXEC), "cannot open /dev/null");
  static_assert(wire::guest_socket == 3);
  return {arguments.front(),
          arguments,
          {null.get(), null.get(), errors.get(), socket.get()},
          std::move(on_exit)};
}

}  // namespace

std::filesystem::path guest_executable() {
  static const auto path = [] {
    std::error_code error;
    const auto expected =
        std::filesystem::read_symlink("/proc/self/exe").replace_filename("sandcell-guest");
    auto resolved = std::filesystem::canonical(expected, error);
    return error ? expected : resolved;
  }();
  return path;
}

GuestProcess::GuestProcess(const policy::Policy& policy, const PreparedLaunch& launch,
                           std::vector<std::string> launcher, const os::Fd& socket,
                           std::function<void(int)> on_exit)
    : enforced_(policy.enforced),
      stderr_(os::checked(memfd_create("stderr", MFD_CLOEXEC), "cannot make a memory file")),
      child_(start(enforced_, launch, std::move(launcher), stderr_, socket, std::move(on_exit))) {}

pid_t GuestProcess::sandboxed_pid() const {
  const auto pids = enforced_ ? child_.descendants() : std::vector<pid_t>();
  return pids.empty() ? 0 : pids.front();
}

std::vector<pid_t> GuestProcess::processes() const {
  auto pids = child_.descendants();
  if (enforced_ && !pids.empty()) pids.erase(pids.begin());  // Bubblewrap's child is the guest.
  return pids;
}

std::string GuestProcess::diagnostics() const {
  std::string text(max_diagnostics, '\0');
  text.resize(std::max<ssize_t>(0, pread(stderr_.get(), text.data(), text.size(), 0)));
  return text;
}

void GuestProcess::expect_exit() {
  child_.signal(SIGCONT);  // Without a sandbox, a job can have stopped it.
  patience_.after(time_to_leave, [this] { child_.kill_with_descendants(); });
}

}  // namespace sandcell::runner
