#include "runner/guest/broker/processes.hpp"

#include <cstdlib>
#include <optional>
#include <string>
#include <system_error>

#include "os/file.hpp"
#include "os/process_tree.hpp"

namespace sandcell::guest {
namespace {

// A line such as "NSpid:\t4711\t7" has a number for each pid namespace. Ours is the last.
pid_t innermost(const std::string& status, std::string_view label) {
  const auto line = status.find(label);
  if (line == std::string::npos) return 0;
  const auto last = status.rfind('\t', status.find('\n', line + 1));
  return static_cast<pid_t>(std::strtol(&status.at(last), nullptr, 10));
}

std::optional<Thread> thread_if_it_is(pid_t id, pid_t number_in_proc) {
  const std::filesystem::path directory = "/proc/" + std::to_string(number_in_proc);
  const auto status = os::read_file(directory / "status", 1 << 16).value_or("");
  if (innermost(status, "\nNSpid:") != id) return std::nullopt;
  return Thread{innermost(status, "\nNStgid:"), directory};
}

pid_t guest_in_proc() { return std::stoi(std::filesystem::read_symlink("/proc/self")); }

}  // namespace

std::vector<pid_t> sandbox_processes() { return os::descendants_of(guest_in_proc()); }

Thread find_thread(pid_t id) {
  if (guest_in_proc() == 1) {
    if (auto thread = thread_if_it_is(id, id)) return *thread;
  }
  for (const pid_t process : sandbox_processes()) {
    for (const pid_t candidate : os::threads_of(process)) {
      if (auto thread = thread_if_it_is(id, candidate)) return *thread;
    }
  }
  throw std::system_error(ESRCH, std::generic_category());
}

}  // namespace sandcell::guest
