#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "policy/explanation.hpp"
#include "policy/policy.hpp"
#include "runner/sandbox/storage.hpp"

namespace sandcell::runner {

struct Command {
  std::vector<std::string> arguments;  // The first is looked up in the sandbox's PATH.
  policy::Environment environment;     // On top of the policy's.
  std::vector<int> descriptors;        // Borrowed; they become 0, 1, 2, ... in the process.
};

// Names a command within its sandbox. Not a pid.
using JobId = std::uint32_t;

// A process whose parent has ended, by its numbers inside the sandbox and outside.
struct Orphan {
  pid_t pid = 0;
  pid_t host_pid = 0;
};

struct Exit {
  enum class Kind { exited, signalled, not_started };
  Kind kind = Kind::exited;
  int code = 0;        // The exit status, the signal, or the errno of exec.
  std::string breach;  // Completes "Python ..." if it passed the memory or the process limit.
};

// Called from the event loop, never from inside a call to the sandbox. The first two may
// destroy it.
struct SandboxEvents {
  // The job's first process has ended. What is left of its process group has been killed.
  std::function<void(JobId, Exit)> job_ended;
  // The sandbox could not start, or is gone. The text names the cause and the fix.
  std::function<void(std::string)> failed;
  // The proxy has refused something.
  std::function<void(const policy::Explanation&)> refused;
};

// One running sandbox, whose pid 1 is the guest. With an unenforced policy, the guest alone.
// Destroying it kills everything in it, without blocking. The storage is kept until all is dead.
class Sandbox {
 public:
  // Returns without waiting for the guest. Throws std::exception if it cannot even try.
  // Jobs may open `writable_files` again, as /dev/stdout does, wherever on the host those lie.
  Sandbox(std::shared_ptr<const policy::Policy> policy, std::shared_ptr<Storage> storage,
          SandboxEvents events, const std::vector<int>& writable_files = {});
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  // Starts a command in a process group of its own, with default signal handling.
  JobId spawn(const Command& command);

  // A spare job is one that the session can do without: it is killed, and nobody is charged, when
  // that frees memory which the others need. It is known by `stream`, as its descriptor 0, 1 or 2.
  bool has_room_for_spare() const;
  JobId adopt_spare(const Orphan& orphan, int stream);
  // Makes it an ordinary job, with these descriptors.
  void employ_spare(JobId job, const std::vector<int>& descriptors);

  bool has_job(JobId job) const;

  // Signals the job's process group. Does nothing if the job has ended.
  void signal(JobId job, int number);

  // Makes the job answer for what no job can be shown to own, such as files in /dev/shm.
  void activate(JobId job);

  // Calls back, perhaps at once, unless the job turns out to have passed a limit: it then ends.
  void if_within_limits(JobId job, std::function<void()> then);

  const policy::Limits& limits() const;

  // Host pids of every process that the guest has started, however indirectly.
  std::vector<pid_t> processes() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// The sandcell-guest beside this executable, under the path that a sandbox sees it at.
std::filesystem::path guest_executable();

// Runs the loop until every destroyed sandbox is dead and cleaned up. Call before exiting.
void finish_sandboxes();

}  // namespace sandcell::runner
