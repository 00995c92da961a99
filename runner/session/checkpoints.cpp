#include "runner/session/checkpoints.hpp"

#include <algorithm>

#include "os/loop/log.hpp"
#include "policy/printable.hpp"

namespace sandcell::runner {
namespace {

using namespace std::chrono_literals;
using policy::Language;

// Shorter than a model ever takes between two calls, and longer than a program does.
constexpr auto idle_time = 50ms;
// This much is worth a copy even if the next cell is already waiting.
constexpr auto most_unsaved_work = 1s;

// A state that dies by itself, as one over the memory limit does, must not come back for ever.
constexpr int most_wakings_in_a_row = 3;

constexpr std::size_t longest_opening = 256;
constexpr std::size_t longest_remarks = 2000;

}  // namespace

void Checkpoints::begin_cell(Language host, int number, std::string_view code) {
  if (!enabled_) return;
  if (unsaved_work_ >= most_unsaved_work || wakings_ >= most_wakings_in_a_row) take();
  wakings_ = 0;
  History& history = lineages_[host].history;
  const bool follows_startup = last_ && last_->number == 0 && last_->host == host;
  last_ = LastCell{host, number, std::string(code.substr(0, longest_opening)), history,
                   history.size() <= (follows_startup ? 1U : 0U)};
  history.add(number, last_->opening);
  cell_began_ = os::Clock::now();
  // A copy takes milliseconds to die, which a quick cell should not have to compete with.
  timer_.after(idle_time, [this] {
    for (const auto& [language, lineage] : lineages_) prune(language);
  });
}

void Checkpoints::reach(Language peer) {
  if (!last_) return;
  last_->reached_peer = true;
  lineages_[peer].history.add(last_->number, last_->opening);
}

void Checkpoints::on_idle() {
  if (!cell_began_) return;
  unsaved_work_ += os::Clock::now() - *cell_began_;
  cell_began_.reset();
  timer_.after(idle_time, [this] {
    if (!cell_began_) take();
  });
}

void Checkpoints::take() {
  unsaved_work_ = {};
  for (const auto& [language, lineage] : lineages_) take(language);
}

void Checkpoints::take(Language language) {
  prune(language);
  auto& [history, checkpoints, before_waking, lost_copy] = lineages_[language];
  if (history.size() == (checkpoints.empty() ? 0 : checkpoints.back().history.size())) return;
  try {
    auto copy = workers_.copy(language, [this, language] { prune(language); });
    if (!copy) return;
    checkpoints.push_back({history, std::move(copy)});
    lost_copy = false;
  } catch (const std::exception& error) {
    os::log_warning(std::string("no checkpoint: ") + error.what());
  }
}

// What stays: the newest copy, any that is still being made, and the one before the last cell.
void Checkpoints::prune(Language language) {
  std::vector<Checkpoint>& checkpoints = lineages_[language].checkpoints;
  std::erase_if(checkpoints, [&](const Checkpoint& checkpoint) {
    if (!checkpoint.copy->settled() || checkpoint.copy->alive()) return false;
    lineages_[language].lost_copy |= checkpoint.copy->killed();
    return true;
  });
  std::uint64_t newest = 0;
  for (const auto& [history, copy] : checkpoints) {
    if (copy->settled()) newest = history.size();
  }
  std::erase_if(checkpoints, [&](const Checkpoint& checkpoint) {
    const std::uint64_t size = checkpoint.history.size();
    return size < newest && !(last_ && last_->host == language && last_->before.size() == size);
  });
}

bool Checkpoints::covers(Language language) {
  return (last_ && last_->host == language && last_->was_first) ||
         std::ranges::any_of(lineages_[language].checkpoints,
                             [](const Checkpoint& each) { return each.copy->alive(); });
}

bool Checkpoints::restore(Language language, Done done) {
  const std::vector<Checkpoint>& checkpoints = lineages_[language].checkpoints;
  for (const Checkpoint& checkpoint : checkpoints) checkpoint.copy->settle();
  prune(language);
  return !checkpoints.empty() && wake(language, Checkpoint(checkpoints.back()), std::move(done));
}

std::optional<Language> Checkpoints::undoable() const {
  if (!last_ || last_->number == 0) return std::nullopt;
  const auto lineage = lineages_.find(last_->host);
  if (lineage == lineages_.end() || lineage->second.history.last() != last_->number) {
    return std::nullopt;
  }
  return last_->host;
}

bool Checkpoints::undo(Done done) {
  if (!last_) return false;
  const Language language = last_->host;
  const History before = last_->before;
  Lineage& lineage = lineages_[language];
  if (last_->was_first) {
    Restored restored = describe_return(language, before);
    restored.state = {};
    workers_.dismiss(language);
    forget(language);
    done(restored);
    return true;
  }
  const auto found = std::ranges::find_if(lineage.checkpoints, [&](const Checkpoint& checkpoint) {
    return checkpoint.history.size() == before.size() && checkpoint.copy->alive();
  });
  if (found == lineage.checkpoints.end()) return false;
  // If the copy fails, the present worker carries on, with its own checkpoints.
  return wake(language, Checkpoint(*found),
              [this, language, present = lineage, done = std::move(done)](const auto& restored) {
                if (!restored && workers_.find(language) != nullptr) lineages_[language] = present;
                done(restored);
              });
}

Checkpoints::Restored Checkpoints::describe_return(Language language, const History& state) {
  const Lineage& lineage = lineages_[language];
  return {.language = language,
          .state = state,
          .lost = lineage.before_waking.value_or(lineage.history).describe_since(state),
          .peer_went_on = last_ && last_->reached_peer && last_->number > state.highest()};
}

bool Checkpoints::wake(Language language, const Checkpoint& checkpoint, Done done) {
  Restored restored = describe_return(language, checkpoint.history);
  try {
    workers_.wake(
        language, *checkpoint.copy,
        [this, restored, done = std::move(done)](const std::optional<std::string>& answer) mutable {
          if (!answer) return done(std::nullopt);
          lineages_[restored.language].before_waking.reset();
          restored.remarks = policy::printable(answer->substr(0, longest_remarks));
          done(restored);
        });
  } catch (const std::exception& error) {
    os::log_warning(std::string("cannot wake a checkpoint: ") + error.what());
    return false;
  }
  auto& [history, checkpoints, before_waking, lost_copy] = lineages_[language];
  if (!before_waking) before_waking = history;
  history = checkpoint.history;
  std::erase_if(checkpoints, [&](const Checkpoint& each) {
    return each.history.size() >= checkpoint.history.size();
  });
  // The copy is the worker now, and may crash in turn.
  if (++wakings_ < most_wakings_in_a_row) take(language);
  return true;
}

void Checkpoints::forget(std::optional<Language> language) {
  for (auto& [each, lineage] : lineages_) {
    if (!language || each == *language) lineage = {};
  }
}

}  // namespace sandcell::runner
