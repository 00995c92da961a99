#include "server/placement/placed_session.hpp"

#include <algorithm>
#include <list>

#include "runner/session/notices.hpp"
#include "server/placement/far_link.hpp"
#include "server/placement/relayed_journal.hpp"

namespace sandcell::server {
namespace {

using os::Clock;
using runner::Control;
using runner::Outcome;
using runner::Request;

// The far side keeps to a call's timeout. This is for one that has stopped answering.
constexpr std::chrono::seconds travel_time{8};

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
      : destination_(std::move(destination)), journal_(std::move(sink)) {}

  os::Task<Outcome> send(Request request, std::shared_ptr<os::Cancellation> cancellation) override {
    if (cancellation->requested()) co_return Outcome();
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
    end_job(with_notice("session closed while this cell ran", true));
    journal_.close();
    return visits_.empty() ? std::exchange(unclaimed_, {}).parts : std::vector<runner::Part>();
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
      const bool restart = std::exchange(request.control, Control::none) == Control::restart;
      const Outcome told = with_notice(restart ? runner::restarted_notice : cancelled_notice());
      const bool has_news = restart || link_;
      end_job(told, &visit);
      if (has_news && !request.has_work()) visit.outcome = told;
      if (has_news && request.has_work()) keep(told);
    }
    if (visit.outcome) return;
    if (!held_.empty() && request.needs_turn()) {
      visit.outcome = with_notice("busy: an earlier cell is waiting for " + name() +
                                      ". Nothing ran. Call with no code to wait for it, or "
                                      "cancel it with control \"interrupt\"",
                                  true);
    } else if (!link_ && request.has_work()) {
      start_job(visit);
    } else if (!link_) {
      visit.outcome =
          with_notice(request.control == Control::undo
                          ? runner::not_undone_notice("no cell has run in this job", false)
                          : "idle",
                      lost_ && request.control == Control::none);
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
      visit.outcome = with_notice(not_started_notice(error.what()), true);
    }
  }

  // What was sent while the job waited goes first, and in order.
  void on_ready() {
    for (const Request& request : std::exchange(held_, {})) link_->send(request, true);
    for (Visit* visit : visits_) {
      if (!visit->outcome && !visit->cancellation->requested()) pass_on(*visit);
    }
  }

  void pass_on(Visit& visit) {
    visit.request.timeout =
        std::chrono::ceil<std::chrono::milliseconds>(visit.deadline - Clock::now());
    visit.ticket = link_->send(visit.request, false);
  }

  void on_answer(FarLink::Ticket ticket, Outcome outcome) {
    const auto found = std::ranges::find(visits_, std::optional(ticket), &Visit::ticket);
    if (found == visits_.end()) return keep(std::move(outcome));
    (*found)->outcome = std::move(outcome);
    changed_.notify_all();
  }

  void on_cancelled(Visit& visit) {
    changed_.notify_all();
    if (visit.outcome || !link_) return;
    if (visit.ticket) return link_->cancel(*visit.ticket);
    const bool others_want_it =
        !held_.empty() || std::ranges::any_of(visits_, [](const Visit* each) {
          return each->request.has_work() && !each->outcome && !each->cancellation->requested();
        });
    if (!others_want_it) end_job(with_notice(cancelled_notice()), &visit);
  }

  void on_lost(const std::string& cause) {
    const std::string notice = link_->ready()
                                   ? "worker died: the job on " + name() + " ended, as " + cause +
                                         ". The next cell starts a new job, without the variables"
                                   : not_started_notice(cause);
    if (link_->ready()) journal_.on_job_lost(notice);
    if (std::ranges::all_of(visits_, [](const Visit* each) { return each->outcome.has_value(); })) {
      keep(with_notice(notice));
      lost_ = true;
    }
    end_job(with_notice(notice, true));
  }

  void end_job(const Outcome& told, const Visit* except = nullptr) {
    link_.reset();
    held_.clear();
    for (Visit* visit : visits_) {
      if (!visit->outcome && visit != except) visit->outcome = told;
    }
    changed_.notify_all();
  }

  // Output that nobody collected comes first in the next result.
  void keep(Outcome outcome) {
    std::ranges::move(outcome.parts, std::back_inserter(unclaimed_.parts));
  }

  Outcome conclude(Visit& visit) {
    const bool unwanted = visit.cancellation->requested() || visit.cancellation->client_left();
    if (!visit.outcome && link_ && !visit.cancellation->requested()) {
      if (visit.ticket) link_->leave(*visit.ticket);
      if (!visit.ticket && (visit.request.needs_turn() || visit.request.input)) {
        held_.push_back(std::move(visit.request));
      }
    }
    if (unwanted) {
      if (visit.outcome && !closed_) keep(std::move(*visit.outcome));
      return with_notice(runner::dropped_notice);
    }
    Outcome outcome = visit.outcome ? std::move(*visit.outcome) : with_notice(waiting_notice());
    const std::vector<runner::Part> earlier = std::exchange(unclaimed_, {}).parts;
    outcome.parts.insert(outcome.parts.begin(), earlier.begin(), earlier.end());
    lost_ = false;
    return outcome;
  }

  std::string name() const { return "placement \"" + destination_.name + "\""; }
  std::string cancelled_notice() const {
    return "interrupted: the job on " + name() + " was cancelled before it started. Nothing ran";
  }
  std::string not_started_notice(const std::string& cause) const {
    return "worker died: " + name() + " could not start, as " + cause + ". Nothing ran";
  }
  std::string waiting_notice() const {
    const std::string why =
        link_ && !link_->ready() ? link_->describe_wait() : "it is slow to answer";
    return "running: waiting for " + name() + " (" + why +
           "). Call again with no code to wait, or send control \"interrupt\"";
  }

  Destination destination_;
  RelayedJournal journal_;
  os::Condition changed_;
  std::optional<FarLink> link_;
  std::list<Visit*> visits_;   // In order of arrival.
  std::vector<Request> held_;  // Whose calls have returned while the job was still to start.
  Outcome unclaimed_;
  bool lost_ = false;  // And no result has said so.
  bool closed_ = false;
};

}  // namespace

std::shared_ptr<runner::Session> make_placed_session(Destination destination,
                                                     std::unique_ptr<recording::Sink> sink) {
  return std::make_shared<PlacedSession>(std::move(destination), std::move(sink));
}

}  // namespace sandcell::server
