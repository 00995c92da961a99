#include "runner/session/workers.hpp"

#include <algorithm>

#include "policy/printable.hpp"

namespace sandcell::runner {
namespace {

using policy::Language;

constexpr std::size_t longest_conflict_list = 400;
// Moving many gigabytes to a fresh interpreter takes a while. The worker has shorter limits of its
// own.
constexpr std::chrono::minutes longest_waking{5};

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

void retire(Worker& worker) {
  worker.output().finish();
  worker.kill("was replaced");
  for (const Worker::Answered& answered : worker.take_unanswered()) answered(std::nullopt);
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
    sandbox_ = std::make_shared<Sandbox>(
        setup_.policy, storage_,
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
  auto worker = make_worker(language, [&](const std::vector<int>& descriptors) {
    command.descriptors = descriptors;
    return sandbox_->spawn(command);
  });
  Entry& entry = entries_[language] = {std::move(worker)};
  tell_libraries(language, entry, [](const auto&) {});
  return *entry.worker;
}

std::unique_ptr<Worker> Workers::make_worker(Language language, const Worker::Start& start) {
  return std::make_unique<Worker>(*sandbox_, start,
                                  Worker::Events{events_.printed, [this, language](Report report) {
                                                   events_.reported(language, std::move(report));
                                                 }});
}

// The prepared packages are then built for an interpreter other than the one that runs.
bool Workers::runs_another_python(Language language) const {
  return language == Language::python && packages_.managed_python() != running_python_;
}

bool Workers::tell_libraries(Language language, Entry& entry, Worker::Answered answered) {
  std::string libraries = packages_.libraries(language);
  if (libraries == entry.libraries || runs_another_python(language)) return false;
  entry.libraries = std::move(libraries);
  entry.worker->request(Order::use_libraries, entry.libraries, std::move(answered));
  return true;
}

void Workers::update_libraries(std::function<void(std::string)> done) {
  const auto update = std::make_shared<Update>(Update{std::move(done)});
  const auto note_conflicts = [update](const std::optional<std::string>& answer) {
    update->add(policy::printable(answer.value_or("").substr(0, longest_conflict_list)));
  };
  for (auto& [language, entry] : entries_) {
    if (runs_another_python(language)) update->conflicts = "another Python";
    if (tell_libraries(language, entry, note_conflicts)) ++update->waiting;
  }
  update->add("");
}

std::shared_ptr<PausedCopy> Workers::copy(Language language, std::function<void()> settled) {
  const auto found = entries_.find(language);
  if (found == entries_.end() || !sandbox_->has_room_for_spare()) return nullptr;
  Worker& worker = *found->second.worker;
  auto made = std::make_shared<PausedCopy>(sandbox_, found->second.libraries);
  if (!worker.pass(made->far_end())) return nullptr;
  worker.request(Order::copy, "",
                 [weak = std::weak_ptr(made), settled = std::move(settled)](const auto&) {
                   if (const auto wanted = weak.lock()) {
                     wanted->settle();
                     settled();
                   }
                 });
  return made;
}

void Workers::wake(Language language, PausedCopy& copy, Worker::Answered answered) {
  Entry woken{
      make_worker(language, [&](const auto& descriptors) { return copy.wake(descriptors); }),
      copy.libraries()};
  Entry& entry = entries_[language];
  if (entry.worker) woken.displaced = std::make_unique<Entry>(std::move(entry));
  entry = std::move(woken);

  entry.patience = std::make_unique<os::Timer>();
  entry.patience->after(longest_waking, [&entry] { entry.worker->kill("did not wake in time"); });
  entry.worker->request(Order::wake, "",
                        [&entry, answered = std::move(answered)](const auto& answer) {
                          if (answer) {
                            entry.patience.reset();
                            const auto displaced = std::move(entry.displaced);
                            if (displaced) retire(*displaced->worker);
                          }
                          answered(answer);
                        });
  tell_libraries(language, entry, [](const auto&) {});
}

bool Workers::waking() const {
  return std::ranges::any_of(entries_,
                             [](const auto& each) { return each.second.patience != nullptr; });
}

void Workers::dismiss(Language language) {
  if (const auto entry = entries_.extract(language)) retire(*entry.mapped().worker);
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
  for (auto& [language, entry] : entries_) {
    if (entry.displaced && entry.displaced->worker->job() == job) entry.displaced.reset();
  }
  const auto found = std::ranges::find(
      entries_, job, [](const auto& entry) { return entry.second.worker->job(); });
  if (found == entries_.end()) return;
  const Language language = found->first;
  Worker& worker = *found->second.worker;
  worker.output().finish();
  const bool failed_to_wake = found->second.patience && exit.breach.empty();
  const std::string cause =
      failed_to_wake ? "could not go on from its checkpoint" : worker.describe(exit);
  const auto unanswered = worker.take_unanswered();
  if (const auto displaced = std::move(found->second.displaced)) {
    found->second = std::move(*displaced);
  } else {
    entries_.erase(found);
    events_.died(language, cause);
  }
  for (const Worker::Answered& answered : unanswered) answered(std::nullopt);
}

}  // namespace sandcell::runner
