#include "server/placement/placed_session.hpp"

#include <algorithm>
#include <list>

#include "os/loop/log.hpp"
#include "runner/session/notices.hpp"
#include "server/placement/far_link.hpp"
#include "server/placement/job_notices.hpp"
#include "server/placement/relayed_journal.hpp"
#include "server/placement/unclaimed.hpp"

namespace sandcell::server {
namespace {

using os::Clock;
using runner::Control;
using runner::Outcome;
using runner::Request;

// The far side keeps to a call's timeout. This is for one that has stopped answering.
constexpr std::chrono::seconds travel_time{8};
constexpr std::size_t most_held_input = 1U << 20U;

std::size_t longest_message(const policy::OutputSettings& output) {
  constexpr std::size_t image = 4'100'000;  // In base64.
  constexpr std::size_t escape = 6;
  return output.max_images * image + output.max_bytes * escape + (std::size_t{64} << 20U);
}

Outcome with_notice(std::string notice, bool is_error = false) {
  Outcome outcome{.is_error = is_error};
  outcome.add_notice(std::move(notice));
  return outcome;
}

// Until its job has started, it holds one request and answers for it. Then it only passes them on.
class PlacedSession final : public runner::Session {
 public:
  PlacedSession(Destination destination, std::unique_ptr<recording::Sink> sink)
      : destination_(std::move(destination)),
        notices_(destination_.launcher.name()),
        journal_(std::move(sink)) {}

  os::Task<Outcome> send(Request request, std::shared_ptr<os::Cancellation> cancellation) override {
    if (cancellation->requested()) co_return Outcome();
    if (closed_) co_return with_notice(runner::overtaken_notice, true);
    Visit visit(*this, std::move(request), std::move(cancellation));
    admit(visit);
    while (!visit.outcome && !visit.cancellation->requested() &&
           !visit.cancellation->client_left()) {
      const auto limit = visit.deadline + (visit.ticket ? travel_time : Clock::duration());
      if (Clock::now() >= limit) break;
      co_await changed_.wait(limit);
    }
    co_return conclude(visit);
  }

  void add_note(std::string text) override { journal_.add_note(std::move(text)); }

  std::vector<runner::Part> close() override {
    closed_ = true;
    for (Visit* visit : visits_) {
      // The far side would give a call that is in flight some time to finish.
      if (visit->ticket && !visit->outcome) link_->cancel(*visit->ticket);
    }
    overtake(with_notice("session closed while this cell ran", true));
    journal_.close();
    return visits_.empty() ? unclaimed_.take().parts : std::vector<runner::Part>();
  }

  bool busy() const override {
    return !visits_.empty() || (link_ && (!link_->ready() || link_->busy()));
  }

 private:
  // One request, for as long as it waits.
  struct Visit {
    Visit(PlacedSession& host, Request wanted, std::shared_ptr<os::Cancellation> token)
        : session(host),
          request(std::move(wanted)),
          cancellation(std::move(token)),
          deadline(Clock::now() + request.timeout) {
      session.visits_.push_back(this);
      cancellation->on_request([this] { session.on_cancelled(*this); });
      cancellation->on_leave([this] { session.changed_.notify_all(); });
    }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() {
      cancellation->on_request({});
      cancellation->on_leave({});
      session.visits_.remove(this);
    }

    // Whether it has a cell or the like that waits for the job to start.
    bool queues() const {
      return request.needs_turn() && !ticket && !outcome && !cancellation->requested();
    }

    PlacedSession& session;
    Request request;
    std::shared_ptr<os::Cancellation> cancellation;
    Clock::time_point deadline;
    std::optional<FarLink::Ticket> ticket;  // Once it has been passed on.
    std::optional<Outcome> outcome;
  };

  void admit(Visit& visit) {
    Request& request = visit.request;
    if (!request.has_work()) add_note(std::exchange(request.note, {}));
    if (link_ && link_->ready()) return pass_on(visit);
    if (request.control == Control::interrupt || request.control == Control::restart) {
      stop_waiting(visit);
    }
    if (request.input && !request.needs_turn()) hold_input(*std::exchange(request.input, {}));
    if (visit.outcome) return;
    if (held_ && request.needs_turn()) {
      visit.outcome = with_notice(notices_.busy(), true);
    } else if (!link_ && request.has_work()) {
      start_job(visit);
    } else if (!link_) {
      visit.outcome = with_notice(request.control == Control::undo
                                      ? runner::not_undone_notice("no cell has run", false)
                                      : "idle");
    }
  }

  void stop_waiting(Visit& visit) {
    const bool restart = visit.request.control == Control::restart;
    if (visit.request.has_work()) visit.request.control = Control::none;
    if (!restart && !link_) return;
    Outcome told = with_notice(restart ? runner::restarted_notice : notices_.cancelled());
    restart ? overtake(told, &visit) : end_job(told, &visit);
    if (visit.request.has_work()) return unclaimed_.keep(std::move(told));
    visit.outcome = std::move(told);
  }

  // Input is for the cell that was sent last.
  void hold_input(const std::string& text) {
    Request* last = held_ ? &*held_ : nullptr;
    for (Visit* visit : visits_) {
      if (visit->queues()) last = &visit->request;
    }
    if (last == nullptr || !last->cell) {
      unclaimed_.keep(with_notice("stdin was dropped: no cell is running. Send it with the cell"));
    } else if (std::string input = last->input.value_or("") + text;
               input.size() > most_held_input) {
      unclaimed_.keep(with_notice("stdin was dropped: too much is unread"));
    } else {
      last->input = std::move(input);
    }
  }

  void start_job(Visit& visit) {
    destination_.assignment["cells_before"] = journal_.last_cell();
    try {
      link_.emplace(destination_.launcher, destination_.assignment,
                    longest_message(destination_.output),
                    FarLink::Events{[this] { on_ready(); },
                                    [this](FarLink::Ticket ticket, dispatch::Answer answer) {
                                      on_answer(ticket, std::move(answer.outcome));
                                    },
                                    [this](std::string_view lines) { journal_.relay(lines); },
                                    [this](const std::string& cause) { on_lost(cause); }});
    } catch (const std::exception& error) {
      visit.outcome = with_notice(notices_.not_started(error.what()), true);
    }
  }

  void on_ready() {
    try {
      if (const auto request = std::exchange(held_, {})) link_->send(*request, true);
    } catch (const std::length_error& error) {
      unclaimed_.keep(with_notice(error.what(), true));
    }
    for (Visit* visit : visits_) {
      if (!visit->outcome && !visit->cancellation->requested()) pass_on(*visit);
    }
  }

  void pass_on(Visit& visit) {
    visit.request.timeout =
        std::chrono::ceil<std::chrono::milliseconds>(visit.deadline - Clock::now());
    try {
      visit.ticket = link_->send(visit.request, false);
    } catch (const std::length_error& error) {
      visit.outcome = with_notice(error.what(), true);
      changed_.notify_all();
    }
  }

  void on_answer(FarLink::Ticket ticket, Outcome outcome) {
    const auto found = std::ranges::find_if(
        visits_, [&](const Visit* each) { return each->ticket == ticket && !each->outcome; });
    if (found == visits_.end()) return unclaimed_.keep(std::move(outcome));
    (*found)->outcome = std::move(outcome);
    changed_.notify_all();
  }

  void on_cancelled(Visit& visit) {
    changed_.notify_all();
    if (visit.outcome || !link_) return;
    if (visit.ticket) return link_->cancel(*visit.ticket);
    if (!held_ && std::ranges::none_of(visits_, &Visit::queues)) {
      end_job(with_notice(notices_.cancelled()));
    }
  }

  void on_lost(const std::string& cause) {
    const std::string notice = link_->ready() ? notices_.lost(cause) : notices_.not_started(cause);
    os::log_warning(notice);
    if (link_->ready()) journal_.on_job_lost(notice);
    if (std::ranges::all_of(visits_, [](const Visit* each) { return each->outcome.has_value(); })) {
      unclaimed_.keep(with_notice(notice, true));
    }
    end_job(with_notice(notice, true));
  }

  // As end_job, for a restart or a close.
  void overtake(const Outcome& told, const Visit* except = nullptr) {
    for (Visit* visit : visits_) {
      if (visit->queues() && visit != except) {
        visit->outcome = with_notice(runner::overtaken_notice, true);
      }
    }
    end_job(told, except);
  }

  void end_job(const Outcome& told, const Visit* except = nullptr) {
    link_.reset();
    held_.reset();
    for (Visit* visit : visits_) {
      if (!visit->outcome && visit != except) visit->outcome = told;
    }
    changed_.notify_all();
  }

  // As on this machine, a cell waits behind another only while a call waits for that one.
  void hold(Visit& visit) {
    const bool first = *std::ranges::find_if(visits_, &Visit::queues) == &visit;
    if (first) held_ = visit.request;
    for (Visit* each : visits_) {
      const bool refused = first ? each != &visit : each == &visit;
      if (refused && each->queues()) each->outcome = with_notice(notices_.busy(), true);
    }
    changed_.notify_all();
  }

  Outcome conclude(Visit& visit) {
    const bool cancelled = visit.cancellation->requested();
    if (visit.queues()) hold(visit);
    if (visit.ticket && !visit.outcome && !cancelled) link_->leave(*visit.ticket);
    if (cancelled || visit.cancellation->client_left()) {
      if (visit.outcome && !closed_) unclaimed_.keep(std::move(*visit.outcome));
      return with_notice(runner::dropped_notice);
    }
    Outcome own = visit.outcome
                      ? std::move(*visit.outcome)
                      : with_notice(notices_.waiting(link_->ready() ? "it is slow to answer"
                                                                    : link_->describe_wait()));
    Outcome outcome = unclaimed_.take();
    const bool poll = !visit.request.has_work() && visit.request.control == Control::none;
    outcome.is_error = own.is_error || (poll && outcome.is_error);
    std::ranges::move(own.parts, std::back_inserter(outcome.parts));
    return outcome;
  }

  Destination destination_;
  JobNotices notices_;
  RelayedJournal journal_;
  os::Condition changed_;
  std::optional<FarLink> link_;  // There is one whenever a visit has no outcome yet.
  std::list<Visit*> visits_;     // In order of arrival.
  std::optional<Request> held_;  // Its call has returned while the job was still to start.
  Unclaimed unclaimed_;
  bool closed_ = false;
};

}  // namespace

std::shared_ptr<runner::Session> make_placed_session(Destination destination,
                                                     std::unique_ptr<recording::Sink> sink) {
  return std::make_shared<PlacedSession>(std::move(destination), std::move(sink));
}

}  // namespace sandcell::server
