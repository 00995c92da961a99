#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "policy/policy.hpp"
#include "runner/sandbox/launch_plan.hpp"

namespace sandcell::runner {

// All that it takes to start one sandbox.
// With an unenforced policy, there is no executable and there are no arguments.
class PreparedLaunch {
 public:
  // Throws std::exception if the policy cannot be enforced.
  PreparedLaunch(const policy::Policy& policy, const LaunchPlan& plan);

  // Bubblewrap, to be run with an empty environment.
  const std::filesystem::path& executable() const { return executable_; }

  // What goes between argv[0] and `-- GUEST`: namespaces, capabilities, --as-pid-1,
  // --new-session, --die-with-parent, mounts and --chdir. None of it names a descriptor.
  const std::vector<std::string>& arguments() const { return arguments_; }

  // Of the sandboxed code.
  const policy::Environment& environment() const { return environment_; }
  const std::filesystem::path& working_directory() const { return working_directory_; }

  // Every file or directory beneath which Landlock must allow writing, /dev included.
  const std::vector<std::filesystem::path>& writable_roots() const { return writable_roots_; }

  // The writable mounts that are held in memory, such as /dev/shm.
  const std::vector<std::filesystem::path>& memory_paths() const { return memory_paths_; }

 private:
  std::filesystem::path executable_;
  std::vector<std::string> arguments_;
  policy::Environment environment_;
  std::filesystem::path working_directory_;
  std::vector<std::filesystem::path> writable_roots_;
  std::vector<std::filesystem::path> memory_paths_;
};

}  // namespace sandcell::runner
