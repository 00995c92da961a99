#include "runner/sandbox/prepared_launch.hpp"

#include <cstdlib>

#include "os/file.hpp"
#include "runner/sandbox/bubblewrap.hpp"

namespace sandcell::runner {
namespace {

// The server's own, since a project's configuration can set the policy's.
std::string search_path() {
  const char* path = std::getenv("PATH");
  return path != nullptr ? path : "/usr/local/bin:/usr/bin:/bin";
}

Proc proc_of_this_machine() {
  constexpr std::size_t limit = std::size_t{16} << 20;
  static const Proc proc =
      available_proc(os::read_file("/proc/self/mountinfo", limit).value_or(""));
  return proc;
}

}  // namespace

PreparedLaunch::PreparedLaunch(const policy::Policy& policy, const LaunchPlan& plan)
    : environment_(plan.environment),
      working_directory_(plan.working_directory),
      writable_roots_(plan.writable_roots) {
  if (!policy.enforced) return;
  executable_ = find_bubblewrap(policy, search_path());
  arguments_ = bubblewrap_arguments(policy, plan, proc_of_this_machine());
  for (const Mount& mount : plan.mounts) {
    if (mount.kind == Mount::Kind::memory) memory_paths_.push_back(mount.path);
    // A rule has put the host's own in its place.
    if (!mount.is_stand_in()) std::erase(memory_paths_, mount.path);
  }
}

}  // namespace sandcell::runner
