#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "runner/session/workers.hpp"

namespace sandcell::runner {

std::string prepared_notice(const Packages& packages, const std::string& conflicts);

// Answers what a worker asks in the middle of a cell. Any code in the sandbox can ask, so no answer
// gives more than the settings allow a cell.
class Questions {
 public:
  Questions(const Interpreters& interpreters, Workers& workers, Packages& packages,
            std::function<void(std::string)> add_notice)
      : interpreters_(interpreters),
        workers_(workers),
        packages_(packages),
        add_notice_(std::move(add_notice)) {}

  // Throws BadFrame if the question is unknown, or the last one is still open.
  void ask(policy::Language asker, std::string_view question);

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

 private:
  using Answer = std::function<void(std::string_view)>;

  Answer open(policy::Language asker);
  void ask_peer(policy::Language peer, std::string_view request, const Answer& answer);
  Packages::Done after_install(const Answer& answer);

  const Interpreters& interpreters_;
  Workers& workers_;
  Packages& packages_;
  std::function<void(std::string)> add_notice_;
  std::optional<policy::Language> asker_;
  std::optional<policy::Language> serving_;
  std::uint64_t number_ = 0;  // Of the open question.
  std::set<std::string> advice_;
  policy::Language sql_host_ = policy::Language::python;
  std::set<policy::Language> used_sql_;
};

}  // namespace sandcell::runner
