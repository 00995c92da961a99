#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "os/loop/log.hpp"
#include "os/loop/watch.hpp"
#include "runner/sandbox/limits/breach.hpp"
#include "runner/sandbox/sandbox.hpp"
#include "server/availability.hpp"
#include "server/cli/commands.hpp"

namespace sandcell::server {
namespace {

constexpr int timed_out = 124;
constexpr int sandbox_failed = 125;
constexpr int cannot_run = 126;
constexpr int not_found = 127;
constexpr int killed_by = 128;

// A closed stream's number would go to the next file that we open, and that file to the command.
void fill_closed_streams() {
  os::Fd null;
  do {
    null.release();
    null = os::checked(open("/dev/null", O_RDWR), "cannot open /dev/null");
  } while (null.get() <= STDERR_FILENO);
}

// Lets the other ends of a pipeline notice when the command closes its streams.
void let_go_of_streams() {
  const auto null = os::checked(open("/dev/null", O_RDWR | O_CLOEXEC), "cannot open /dev/null");
  dup2(null.get(), STDIN_FILENO);
  dup2(null.get(), STDOUT_FILENO);
}

// One that we were told to ignore, as by nohup, stays ignored.
std::vector<int> signals_to_pass_on() {
  std::vector<int> numbers{SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGUSR1,
                           SIGUSR2, SIGALRM, SIGTSTP, SIGCONT, SIGWINCH};
  std::erase_if(numbers, [](int number) {
    struct sigaction current{};
    return sigaction(number, nullptr, &current) == 0 && current.sa_handler == SIG_IGN;
  });
  return numbers;
}

int shell_status(const std::string& program, const runner::Exit& exit) {
  if (!exit.breach.empty()) {
    os::log_error(program + " " + exit.breach);
    return killed_by + SIGKILL;
  }
  if (exit.kind == runner::Exit::Kind::exited) return exit.code;
  if (exit.kind == runner::Exit::Kind::signalled) return killed_by + exit.code;
  const bool missing = exit.code == ENOENT;
  os::log_error(program + ": " + (missing ? "command not found" : std::strerror(exit.code)));
  return missing ? not_found : cannot_run;
}

int run_to_end(std::shared_ptr<const policy::Policy> policy, const policy::LaunchContext& context,
               const std::vector<std::string>& command) {
  int status = sandbox_failed;
  const auto job_ended = [&](runner::JobId /*job*/, const runner::Exit& exit) {
    status = shell_status(command.front(), exit);
    os::stop_loop();
  };
  const auto failed = [](const std::string& reason) {
    os::log_error(reason);
    os::stop_loop();
  };
  const std::vector<int> streams{STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
  runner::Sandbox sandbox(std::move(policy), std::make_shared<runner::Storage>(context),
                          {job_ended, failed}, streams);

  // The command is not in the terminal's session, so Ctrl-C and Ctrl-Z reach it only through us.
  runner::JobId job = 0;
  const os::Signals signals(signals_to_pass_on(), [&](int number) {
    sandbox.signal(job, number);
    if (number == SIGTSTP) std::raise(SIGSTOP);
  });
  job = sandbox.spawn({.arguments = command, .descriptors = streams});
  os::Timer deadline;
  if (const auto time = sandbox.limits().cell_time) {
    deadline.after(*time, [&] {
      os::log_error(command.front() + " " +
                    describe_breach(runner::Limit::cell_time, sandbox.limits()));
      status = timed_out;
      os::stop_loop();
    });
  }
  let_go_of_streams();
  runner::sweep_abandoned_storage(context);
  os::run_loop();
  return status;
}

}  // namespace

int run(const RunInSandbox& command, const policy::ConfigSources& sources) {
  fill_closed_streams();
  const Launch launch = with_fallback(load_launch(sources));
  if (launch.refusal) throw std::runtime_error(*launch.refusal);
  const auto policy = make_setup(launch, launch.settings.sandbox).policy;
  int status = sandbox_failed;
  try {
    status = run_to_end(policy, launch.context, command.command);
  } catch (const std::exception& error) {
    os::log_error(error.what());
  }
  runner::finish_sandboxes();
  return status;
}

}  // namespace sandcell::server
