#include "runner/session/questions.hpp"

namespace sandcell::runner {
namespace {

using policy::Language;

constexpr std::size_t most_advice = 4;

Language other(Language language) {
  return language == Language::r ? Language::python : Language::r;
}

}  // namespace

std::string prepared_notice(const Packages& packages, const std::string& conflicts) {
  std::string notice = "prepared: " + packages.describe();
  if (conflicts.empty()) return notice;
  return notice + ". Already loaded, so send control \"restart\" to use the new one: " + conflicts;
}

void Questions::ask(Language asker, int cell, std::string_view question) {
  if (asker_) throw BadFrame("a message out of turn");
  const std::string_view topic = question.substr(0, question.find('\n'));
  const std::string subject(question.substr(std::min(topic.size() + 1, question.size())));
  const Answer answer = open(asker);

  if (topic == "peer" || topic == "live-peer") {
    if (topic == "live-peer" && workers_.find(other(asker)) == nullptr) return answer("absent");
    if (topic == "peer") checkpoints_.reach(other(asker));  // The other kind only reads.
    ask_peer(other(asker), subject, answer);
  } else if (topic == "need") {
    if (!packages_.is_implicit(asker)) return answer("no");
    packages_.prepare_missing(asker, subject, after_install(answer));
  } else if (topic == "duckdb") {
    if (interpreters_.of(Language::sql).executable.empty()) return answer("no");
    packages_.prepare_missing(Language::python, "duckdb", after_install(answer));
  } else if (topic == "missing") {
    std::string notice = packages_.advise(asker, subject);
    if (!notice.empty() && advice_.size() < most_advice) advice_.insert(std::move(notice));
    answer("ok");
  } else if (topic == "sql-here" || topic == "sql-default") {
    if (!sql_choices_.empty() && sql_choices_.back().cell == cell) sql_choices_.pop_back();
    sql_choices_.push_back({cell, asker, topic == "sql-here" ? asker : Language::python});
    answer("ok");
  } else {
    throw BadFrame("an unknown question");
  }
}

// Only the first call of the result counts, and only while this question is the open one.
Questions::Answer Questions::open(Language asker) {
  asker_ = asker;
  return [this, asker, number = ++number_](std::string_view text) {
    if (number != number_) return;
    forget();
    if (Worker* worker = workers_.find(asker)) worker->send(Order::answer, text);
  };
}

void Questions::ask_peer(Language peer, std::string_view request, const Answer& answer) {
  const std::string name = policy::name_of(peer);
  if (const std::string& problem = interpreters_.of(peer).problem; !problem.empty()) {
    return answer("error\n" + name + " is not available: " + problem);
  }
  serving_ = peer;
  workers_.get(peer).request(
      Order::serve, request, [this, answer, name](const std::optional<std::string>& reply) {
        workers_.catch_up();
        answer(reply.value_or("error\n" + name + " died before it answered"));
      });
}

Packages::Done Questions::after_install(const Answer& answer) {
  return [this, answer](const std::string& failure) {
    if (!failure.empty()) return answer("error\n" + failure);
    workers_.update_libraries([this, answer](const std::string& conflicts) {
      add_notice_(prepared_notice(packages_, conflicts));
      answer("ok");
    });
  };
}

void Questions::interrupt() {
  if (!asker_) return;
  if (serving_) {
    Worker* const peer = workers_.find(*serving_);
    if (peer != nullptr && peer->has_spoken()) peer->interrupt();
  } else if (packages_.preparing()) {
    packages_.cancel();
    open (*asker_)("interrupted");
  }
}

void Questions::forget() {
  ++number_;
  asker_.reset();
  serving_.reset();
}

std::vector<std::string> Questions::take_advice() {
  const auto advice = std::exchange(advice_, {});
  return {advice.begin(), advice.end()};
}

Language Questions::host_of(Language language) {
  if (language != Language::sql) return language;
  return *used_sql_.insert(sql_host()).first;
}

Language Questions::sql_host() const {
  return sql_choices_.empty() ? Language::python : sql_choices_.back().host;
}

void Questions::on_restored(Language worker, int last_cell) {
  std::erase_if(sql_choices_, [&](const SqlChoice& choice) {
    return choice.chooser == worker && choice.cell > last_cell;
  });
}

void Questions::on_death(std::optional<Language> worker) {
  if (!worker || worker == sql_host()) sql_choices_.clear();
  std::erase_if(used_sql_, [&](Language host) { return !worker || worker == host; });
}

}  // namespace sandcell::runner
