#include "runner/session/workers.hpp"

#include <algorithm>

#include "policy/printable.hpp"

namespace sandcell::runner {
namespace {

using policy::Language;

constexpr std::size_t longest_conflict_list = 400;

// Gathers the workers' answers to one update.
struct Update {
  std::function<void(std::string)> done;
  std::string conflicts;
  int waiting = 1;

  void add(std::string_view more) {
    if (!more.empty()) conflicts.append(conflicts.empty() ? "" : ", ").append(more);
    if (--waiting == 0) done(conflicts);
  }
};

// DuckDB has to be told: from inside, the sandbox looks as large as the machine.
void announce_bounds(const policy::Policy& policy, const StoragePaths& storage, Command& command) {
  if (!policy.enforced) return;
  if (policy.tempdir == policy::Tempdir::managed) {
    command.environment["SANDCELL_MANAGED_TMPDIR"] = storage.temporary;
  }
  if (const auto& bytes = policy.limits.memory) {
    command.environment["SANDCELL_MEMORY_LIMIT"] = std::to_string(*bytes);
  }
  if (const auto& count = policy.limits.processes) {
    command.environment["SANDCELL_PROCESS_LIMIT"] = std::to_string(*count);
  }
}

}  // namespace

Workers::Workers(const SessionSetup& setup, std::shared_ptr<Storage> storage,
                 const Packages& packages, Events events)
    : setup_(setup),
      storage_(std::move(storage)),
      packages_(packages),
      events_(std::move(events)) {}

Worker* Workers::find(Language language) {
  const auto found = entries_.find(language);
  return found == entries_.end() ? nullptr : found->second.worker.get();
}

Worker& Workers::get(Language language) {
  if (Worker* live = find(language)) return *live;
  if (!sandbox_) {
    sandbox_.emplace(setup_.policy, storage_,
                     SandboxEvents{[this](JobId job, const Exit& exit) { on_job_ended(job, exit); },
                                   [this](const std::string& reason) {
                                     stop();
                                     events_.died(std::nullopt, reason);
                                   },
                                   events_.refused});
  }
  if (language == Language::python) running_python_ = packages_.managed_python();
  Command command = setup_.interpreters.worker_command(
      language, running_python_, setup_.policy->environment, storage_->runtime());
  if (language == Language::python) announce_bounds(*setup_.policy, storage_->paths(), command);
  auto worker = std::make_unique<Worker>(
      *sandbox_, command, Worker::Events{events_.printed, [this, language](Report report) {
                                           events_.reported(language, std::move(report));
                                         }});
  std::string libraries = packages_.libraries(language);
  if (!libraries.empty()) worker->request(Order::use_libraries, libraries, [](const auto&) {});
  Entry& entry = entries_[language] = {std::move(worker), std::move(libraries)};
  return *entry.worker;
}

void Workers::update_libraries(std::function<void(std::string)> done) {
  const auto update = std::make_shared<Update>(Update{std::move(done)});
  for (auto& [language, entry] : entries_) {
    // Its packages are built for the other interpreter.
    if (language == Language::python && packages_.managed_python() != running_python_) {
      update->conflicts = "another Python";
      continue;
    }
    std::string libraries = packages_.libraries(language);
    if (libraries == entry.libraries) continue;
    entry.libraries = std::move(libraries);
    ++update->waiting;
    entry.worker->request(
        Order::use_libraries, entry.libraries, [update](const std::optional<std::string>& answer) {
          update->add(policy::printable(answer.value_or("").substr(0, longest_conflict_list)));
        });
  }
  update->add("");
}

void Workers::stop() {
  for (const auto& [language, entry] : entries_) entry.worker->output().finish();
  entries_.clear();
  sandbox_.reset();
}

void Workers::catch_up() {
  for (const auto& [language, entry] : entries_) entry.worker->output().catch_up();
}

void Workers::hold_output(bool held) {
  for (const auto& [language, entry] : entries_) {
    held ? entry.worker->output().pause() : entry.worker->output().resume();
  }
}

std::vector<pid_t> Workers::processes() const {
  return sandbox_ ? sandbox_->processes() : std::vector<pid_t>();
}

void Workers::on_job_ended(JobId job, const Exit& exit) {
  const auto found = std::ranges::find(
      entries_, job, [](const auto& entry) { return entry.second.worker->job(); });
  if (found == entries_.end()) return;
  const Language language = found->first;
  Worker& worker = *found->second.worker;
  worker.output().finish();
  const std::string cause = worker.describe(exit);
  const auto unanswered = worker.take_unanswered();
  entries_.erase(found);
  events_.died(language, cause);
  for (const Worker::Answered& answered : unanswered) answered(std::nullopt);
}

}  // namespace sandcell::runner
