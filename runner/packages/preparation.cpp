#include "runner/packages/preparation.hpp"

#include <algorithm>
#include <sstream>

#include "runner/packages/confinement.hpp"
#include "runner/packages/index.hpp"
#include "runner/session/session_setup.hpp"

namespace sandcell::runner {
namespace {

using policy::Language;
using Paths = std::vector<std::filesystem::path>;

IndexEntry entry_for(const PackageCache& cache, std::string question, const Paths& keep) {
  for (const auto& path : keep) question.append("\nkeep ").append(path);
  return {cache, question};
}

}  // namespace

Preparation::Preparation(const SessionSetup& setup, policy::Requirements wanted,
                         PreparedByLanguage in_use, Done done)
    : setup_(setup),
      wanted_(std::move(wanted)),
      prepared_(std::move(in_use)),
      done_(std::move(done)) {}

void Preparation::start(std::deque<Language> languages) {
  left_ = std::move(languages);
  advance();
}

std::string Preparation::progress() const {
  return run_ ? policy::redact(run_->progress(), plan_.secrets) : "";
}

void Preparation::advance() {
  std::string failure;
  try {
    for (; !run_ && !left_.empty(); left_.pop_front()) resolve(left_.front());
  } catch (const std::exception& error) {
    failure = error.what();
  }
  if (!run_) finish(failure);
}

bool Preparation::needs_nothing(Language language) const {
  if (language == Language::r) return wanted_.r.empty();
  return wanted_.python.empty() && wanted_.duckdb.empty() && wanted_.python_version.empty() &&
         setup_.interpreters.python_choice().kind != policy::PythonChoice::Kind::managed;
}

// Leaves either the answer in `prepared_`, or a run that will give it.
void Preparation::resolve(Language language) {
  Prepared& current = prepared_[language];
  if (needs_nothing(language)) {
    current = {};
    return;
  }
  plan_ = policy::plan_resolver(*setup_.settings, setup_.context, *setup_.policy,
                                setup_.cache.packages());
  ScriptCall call = (language == Language::r ? r_call : python_call)(wanted_, setup_, plan_);
  call.keep = current.paths;
  std::ranges::sort(call.requirements);
  const std::string question = question_of(call);
  if (auto known = entry_for(setup_.cache, question, call.keep).recall()) {
    current = std::move(*known);
    return;
  }
  run_ = std::make_unique<ScriptRun>(
      call, std::make_shared<const policy::Policy>(confine(call, plan_, setup_)), setup_.context,
      setup_.cache.packages(),
      ScriptRun::Events{[this, language, question](Prepared answer) {
                          on_answer(language, question, std::move(answer));
                        },
                        [this](const std::string& failure) { finish(failure); }});
}

std::string Preparation::question_of(const ScriptCall& call) const {
  std::ostringstream question;
  question << call.script << ' ' << stamp_of(call.interpreter.front());
  for (const auto* list : {&call.options, &call.requirements, &call.sources}) {
    for (const std::string& item : *list) question << item << '\0';
    question << '\n';
  }
  for (const auto& path : call.installed) {
    // The script does not count what code could have written among the user's packages.
    question << policy::is_tainted(path, *setup_.policy, setup_.context) << stamp_of(path);
  }
  for (const auto& path : out_of_workers_sight(call, setup_)) question << path;
  return question.str();
}

void Preparation::on_answer(Language language, const std::string& question, Prepared answer) {
  // It also serves a new session, and this one if it asks again.
  for (const Paths& keep : {prepared_[language].paths, Paths(), answer.paths}) {
    const IndexEntry entry = entry_for(setup_.cache, question, keep);
    if (!entry.recall()) entry.remember(answer);
  }
  prepared_[language] = std::move(answer);
  run_.reset();
  advance();
}

void Preparation::finish(const std::string& failure) {
  std::exchange(done_, nullptr)(std::move(prepared_), policy::redact(failure, plan_.secrets));
}

}  // namespace sandcell::runner
