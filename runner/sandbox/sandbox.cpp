#include "runner/sandbox/sandbox.hpp"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <set>

#include "runner/sandbox/guest_link.hpp"
#include "runner/sandbox/guest_process.hpp"
#include "runner/sandbox/guest_setup.hpp"
#include "runner/sandbox/launch_failure.hpp"
#include "runner/sandbox/limits/limiter.hpp"
#include "runner/sandbox/network/host_sockets.hpp"
#include "runner/sandbox/network/sandbox_network.hpp"
#include "runner/sandbox/protection/protection_watch.hpp"

namespace sandcell::runner {
namespace {

constexpr int most_starts = 5;

// Sandboxes that have been destroyed, and whose processes are not all dead yet.
std::size_t dying = 0;
bool finishing = false;

Exit exit_of(const wire::JobEnded& ended) {
  const auto status = static_cast<int>(ended.wait_status);
  if (ended.start_error != 0) return {Exit::Kind::not_started, static_cast<int>(ended.start_error)};
  if (WIFSIGNALED(status)) return {Exit::Kind::signalled, WTERMSIG(status)};
  return {Exit::Kind::exited, WEXITSTATUS(status)};
}

std::vector<std::string> assignments(policy::Environment overrides, policy::Environment base) {
  overrides.merge(base);
  std::vector<std::string> lines;
  for (const auto& [name, value] : overrides) lines.emplace_back(name).append("=").append(value);
  return lines;
}

std::filesystem::path installed_guest() {
  auto guest = guest_executable();
  if (access(guest.c_str(), X_OK) < 0) {
    os::throw_errno("sandcell is not fully installed: it needs " + guest.string());
  }
  return guest;
}

}  // namespace

struct Sandbox::State {
  State(std::shared_ptr<const policy::Policy> rules, std::shared_ptr<Storage> kept,
        SandboxEvents handlers, const std::vector<int>& files)
      : policy(with_host_sockets(std::move(rules), kept->context())),
        storage(std::move(kept)),
        protection(watch_protection()),
        launch(*policy, protection->plan()),
        limiter(std::make_shared<Limiter>(
            *policy, [this](const std::string& breach) { abandon("it " + breach); })),
        events(std::move(handlers)) {
    network.emplace(policy, *storage,
                    SandboxNetwork::Hooks{
                        [this](const wire::MakeSocket& request) { send(wire::Packet(request)); },
                        events.refused});
    for (const int file : files) writable_files.push_back(os::duplicate(file));
  }

  std::unique_ptr<ProtectionWatch> watch_protection() {
    return std::make_unique<ProtectionWatch>(
        *policy, *storage, installed_guest(),
        [this](std::string reason) { abandon(std::move(reason)); });
  }

  void start() {
    std::vector<int> files(writable_files.size());
    std::ranges::transform(writable_files, files.begin(), &os::Fd::get);
    wire::Packet setup(guest_setup(*policy, launch, *storage), protection->with_gate(files));
    auto [ours, theirs] = os::make_socket_pair(SOCK_SEQPACKET);
    guest = std::make_unique<GuestProcess>(*policy, launch, limiter->launcher(), theirs,
                                           [this](int status) { on_exit(status); });
    ++starts;
    wait_status.reset();
    link.emplace(std::move(ours),
                 GuestLink::Events{[this](wire::Received got) { on_message(std::move(got)); },
                                   [this](std::string reason) { close(std::move(reason)); }});
    link->send(std::move(setup));
  }

  // Bubblewrap fails if the host changes a path between the plan and its mount. No job has run yet.
  bool start_again() {
    if (ready || starts == most_starts || !protection->saw_change()) return false;
    try {
      protection = watch_protection();
      launch = PreparedLaunch(*policy, protection->plan());
      start();
      return true;
    } catch (const std::exception& error) {
      fault = error.what();
      return false;
    }
  }

  // Jobs wait for the guest to be ready, so that none starts before its limits are in force.
  void send(wire::Packet packet) {
    if (!network) return;
    if (ready) return link->send(std::move(packet));
    held.push_back(std::move(packet));
  }

  void on_ready() {
    ready = true;
    writable_files.clear();
    if (policy->enforced) limiter->start(guest->sandboxed_pid(), launch.memory_paths());
    for (wire::Packet& packet : std::exchange(held, {})) send(std::move(packet));
  }

  void on_message(wire::Received received) {
    auto& [message, descriptors] = received;
    if (!network) return;
    if (std::holds_alternative<wire::Ready>(message)) {
      if (!ready && network->on_ready(std::move(descriptors))) return on_ready();
    } else if (const auto* made = std::get_if<wire::SocketMade>(&message)) {
      if (network->on_socket(*made, std::move(descriptors))) return;
    } else if (const auto* ended = std::get_if<wire::JobEnded>(&message)) {
      if (jobs.erase(ended->job) != 0) return on_job_ended(*ended);
    }
    close("it sent a stray message");
  }

  void on_job_ended(const wire::JobEnded& ended) {
    limiter->settle([this, ended] { report_end(ended.job, exit_of(ended)); });
  }

  void disconnect() {
    network.reset();
    link.reset();
    held.clear();
    writable_files.clear();
  }

  void report_end(JobId job, Exit exit) const {
    exit.breach = limiter->charge_against(job);
    limiter->remove_job(job);
    if (const auto handler = events.job_ended) handler(job, std::move(exit));
  }

  void abandon(std::string reason) {
    if (link) close(std::move(reason));
  }

  // The socket and the process end in either order. The owner is told after both, so that it gets
  // every message first.
  void close(std::string reason) {
    fault = std::move(reason);
    link.reset();
    if (ready) disconnect();
    if (wait_status) return on_gone();
    guest->expect_exit();
  }

  void on_exit(int status) {
    wait_status = status;
    if (const auto last_owner = std::move(self)) {
      if (--dying == 0 && finishing) os::stop_loop();
    } else if (link) {
      link->finish();
    } else {
      on_gone();
    }
  }

  void on_gone() {
    if (start_again()) return;
    disconnect();
    report_failure();
  }

  // The kernel may have killed the guest itself for the memory that its jobs took.
  void report_failure() const {
    const auto explain = ready ? explain_sudden_end : explain_failed_start;
    limiter->settle([this, explain, status = wait_status.value_or(0)] {
      std::string cause = fault.empty() ? guest->diagnostics() : fault;
      if (cause.empty() && !limiter->fresh_breach().empty())
        cause = "it " + limiter->fresh_breach();
      if (const auto handler = events.failed) handler(explain(cause, status));
    });
  }

  std::shared_ptr<const policy::Policy> policy;
  std::shared_ptr<Storage> storage;
  std::unique_ptr<ProtectionWatch> protection;
  PreparedLaunch launch;
  std::shared_ptr<Limiter> limiter;
  SandboxEvents events;
  std::optional<SandboxNetwork> network;
  std::unique_ptr<GuestProcess> guest;
  std::optional<GuestLink> link;
  std::vector<wire::Packet> held;
  std::vector<os::Fd> writable_files;  // Until the guest is ready.
  std::set<JobId> jobs;
  JobId last_job = 0;
  int starts = 0;
  bool ready = false;
  std::string fault;
  std::optional<int> wait_status;
  std::shared_ptr<State> self;  // Keeps the storage and the mount points while the sandbox dies.
};

Sandbox::Sandbox(std::shared_ptr<const policy::Policy> policy, std::shared_ptr<Storage> storage,
                 SandboxEvents events, const std::vector<int>& writable_files)
    : state_(std::make_shared<State>(std::move(policy), std::move(storage), std::move(events),
                                     writable_files)) {
  state_->start();
}

Sandbox::~Sandbox() {
  state_->disconnect();
  state_->limiter->stop();
  state_->events = {};
  if (state_->wait_status) return;
  state_->guest->expect_exit();
  state_->self = state_;
  ++dying;
}

JobId Sandbox::spawn(const Command& command) {
  if (command.arguments.empty()) throw std::invalid_argument("a command needs a program");
  const JobId job = ++state_->last_job;
  wire::Packet request(wire::Spawn{job, command.arguments,
                                   assignments(command.environment, state_->launch.environment())},
                       command.descriptors);
  state_->jobs.insert(job);
  state_->limiter->add_job(job, command.descriptors);
  state_->send(std::move(request));
  return job;
}

bool Sandbox::has_room_for_spare() const { return state_->limiter->has_room_for_spare(); }

JobId Sandbox::adopt_spare(const Orphan& orphan, int stream) {
  const JobId job = ++state_->last_job;
  state_->jobs.insert(job);
  state_->limiter->add_spare(job, orphan.host_pid, stream);
  state_->send(wire::Packet(wire::Adopt{job, static_cast<std::uint32_t>(orphan.pid)}));
  return job;
}

void Sandbox::employ_spare(JobId job, const std::vector<int>& descriptors) {
  state_->limiter->add_job(job, descriptors);
}

bool Sandbox::has_job(JobId job) const { return state_->jobs.contains(job); }

void Sandbox::signal(JobId job, int number) {
  if (!has_job(job)) return;
  state_->send(wire::Packet(wire::Signal{job, static_cast<std::uint32_t>(number)}));
}

void Sandbox::activate(JobId job) { state_->limiter->activate(job); }

void Sandbox::if_within_limits(JobId job, std::function<void()> then) {
  state_->limiter->settle([state = state_.get(), job, then = std::move(then)] {
    if (state->limiter->charge_against(job).empty()) then();
  });
}

const policy::Limits& Sandbox::limits() const { return state_->policy->limits; }

std::vector<pid_t> Sandbox::processes() const { return state_->guest->processes(); }

void finish_sandboxes() {
  finishing = true;
  while (dying > 0) os::run_loop();
  finishing = false;
}

}  // namespace sandcell::runner
