#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "policy/language.hpp"
#include "runner/packages/script_run.hpp"

namespace sandcell::runner {

using PreparedByLanguage = std::map<policy::Language, Prepared>;

// Takes some languages to new requirements, one after the other: from the index where it has the
// answer, and by a script where not. Destroying it stops that.
class Preparation {
 public:
  // `failure` is empty if all went well. Called once, and may destroy the preparation.
  using Done = std::function<void(PreparedByLanguage prepared, std::string failure)>;

  // The setup must outlive this.
  Preparation(const SessionSetup& setup, policy::Requirements wanted, PreparedByLanguage in_use,
              Done done);

  // May call `done` at once.
  void start(std::deque<policy::Language> languages);

  std::string progress() const;

 private:
  void advance();
  bool needs_nothing(policy::Language language) const;
  void resolve(policy::Language language);
  std::string question_of(const ScriptCall& call) const;
  void on_answer(policy::Language language, const std::string& question, Prepared answer);
  void finish(const std::string& failure);

  const SessionSetup& setup_;
  policy::Requirements wanted_;
  PreparedByLanguage prepared_;
  Done done_;
  std::deque<policy::Language> left_;
  policy::ResolverPlan plan_;
  std::unique_ptr<ScriptRun> run_;
};

}  // namespace sandcell::runner
