#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "runner/packages/packages.hpp"
#include "runner/sandbox/sandbox.hpp"
#include "runner/session/paused_copy.hpp"
#include "runner/session/session_setup.hpp"
#include "runner/session/worker.hpp"

namespace sandcell::runner {

// One sandbox and the R and Python workers in it, each started on first use.
class Workers {
 public:
  struct Events {
    OutputPipe::Sink printed;
    std::function<void(policy::Language, Report)> reported;
    std::function<void(const policy::Explanation&)> refused;
    // Without a language, the whole sandbox has gone.
    std::function<void(std::optional<policy::Language>, const std::string& cause)> died;
  };

  // The setup and the packages must outlive this.
  Workers(const SessionSetup& setup, std::shared_ptr<Storage> storage, const Packages& packages,
          Events events);

  // Throws std::exception if it cannot even try to start.
  Worker& get(policy::Language language);
  Worker* find(policy::Language language);

  // Tells the live workers where the prepared packages are. `done` is called once, perhaps at once,
  // with what now needs a restart, or with "". It is not called after stop().
  void update_libraries(std::function<void(std::string)> done);

  // Has an idle worker fork a paused copy, and calls back once that is settled, unless it has been
  // dropped by then. Null if there is no such worker, or no room.
  std::shared_ptr<PausedCopy> copy(policy::Language language, std::function<void()> settled);

  // Makes the copy the worker. One that is there already goes once the copy has answered, and
  // carries on if it never does.
  void wake(policy::Language language, PausedCopy& copy, Worker::Answered answered);

  // Whether a copy has yet to answer. Neither wake() nor dismiss() may then displace it.
  bool waking() const;

  // Kills the worker, and does not report its death.
  void dismiss(policy::Language language);

  // Kills every process.
  void stop();

  void catch_up();
  void hold_output(bool held);
  std::vector<pid_t> processes() const;

 private:
  struct Entry {
    std::unique_ptr<Worker> worker;
    std::string libraries;  // As it was last told.
    std::unique_ptr<Entry> displaced;
    std::unique_ptr<os::Timer> patience;  // While it wakes.
  };

  std::unique_ptr<Worker> make_worker(policy::Language language, const Worker::Start& start);
  bool runs_another_python(policy::Language language) const;
  bool tell_libraries(policy::Language language, Entry& entry, Worker::Answered answered);
  void on_job_ended(JobId job, const Exit& exit);

  const SessionSetup& setup_;
  std::shared_ptr<Storage> storage_;
  const Packages& packages_;
  Events events_;
  std::shared_ptr<Sandbox> sandbox_;
  std::map<policy::Language, Entry> entries_;
  std::optional<std::filesystem::path> running_python_;  // If it is a managed one.
};

}  // namespace sandcell::runner
