#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runner/session/checkpoints.hpp"
#include "runner/session/workers.hpp"

namespace sandcell::runner {

std::string prepared_notice(const Packages& packages, const std::string& conflicts);

// Answers what a worker asks in the middle of a cell. Any code in the sandbox can ask, so no answer
// gives more than the settings allow a cell.
class Questions {
 public:
  Questions(const Interpreters& interpreters, Workers& workers, Checkpoints& checkpoints,
            Packages& packages, std::function<void(std::string)> add_notice)
      : interpreters_(interpreters),
        workers_(workers),
        checkpoints_(checkpoints),
        packages_(packages),
        add_notice_(std::move(add_notice)) {}

  // Throws BadFrame if the question is unknown, or the last one is still open.
  void ask(policy::Language asker, int cell, std::string_view question);

  // Brings the open question to an early answer.
  void interrupt();

  // The cell is over: an answer that still comes is dropped.
  void forget();

  // How to get the packages that the cell found missing.
  std::vector<std::string> take_advice();

  // The worker that runs cells of this language. SQL goes to the one that selected the connection.
  policy::Language host_of(policy::Language language);
  bool held_sql(policy::Language worker) const { return used_sql_.contains(worker); }
  void on_death(std::optional<policy::Language> worker);
  void on_restored(policy::Language worker, int last_cell);

  // The worker that the open question waits for.
  std::optional<policy::Language> serving() const { return serving_; }

 private:
  using Answer = std::function<void(std::string_view)>;
  struct SqlChoice {
    int cell = 0;
    policy::Language chooser;
    policy::Language host;
  };

  policy::Language sql_host() const;

  Answer open(policy::Language asker);
  void ask_peer(policy::Language peer, std::string_view request, const Answer& answer);
  Packages::Done after_install(const Answer& answer);

  const Interpreters& interpreters_;
  Workers& workers_;
  Checkpoints& checkpoints_;
  Packages& packages_;
  std::function<void(std::string)> add_notice_;
  std::optional<policy::Language> asker_;
  std::optional<policy::Language> serving_;
  std::uint64_t number_ = 0;  // Of the open question.
  std::set<std::string> advice_;
  std::vector<SqlChoice> sql_choices_;  // The last one holds. A cell has at most one.
  std::set<policy::Language> used_sql_;
};

}  // namespace sandcell::runner
