#include <csignal>
#include <exception>
#include <iostream>

#include "os/descriptor_limit.hpp"
#include "os/loop/loop.hpp"
#include "runner/sandbox/protection/mount_helper.hpp"
#include "server/cli/command_line.hpp"
#include "server/cli/commands.hpp"

int main(int argc, char** argv) {
  using namespace sandcell;
  runner::mount_if_asked(argc, argv);
  std::signal(SIGPIPE, SIG_IGN);  // A failed write says the same, and only to its caller.
  std::signal(SIGXFSZ, SIG_IGN);  // Likewise, under `ulimit -f`.
  os::raise_descriptor_limit();
  int status = 2;
  try {
    const auto line = server::parse_command_line({argv + 1, argv + argc});
    status =
        std::visit([&](const auto& command) { return run(command, line.sources); }, line.command);
  } catch (const std::exception& error) {
    std::cerr << "sandcell: " << error.what() << '\n';
  }
  os::finish_off_thread_work();
  return status;
}
