#include "runner/session/local_session.hpp"

#include <algorithm>
#include <list>

#include "runner/session/notices.hpp"
#include "runner/session/workbench.hpp"

namespace sandcell::runner {
namespace {

using namespace std::chrono_literals;
using os::Clock;
using Phase = CellState::Phase;

// New code waits this long for a cell that has just been interrupted, instead of being refused.
constexpr auto interrupt_grace = 5s;
// For this long, a cell that waits for input may be one that the interrupt has not reached yet.
constexpr auto interrupt_transit = 1s;
constexpr auto first_input_probe = 100ms;
constexpr auto rarest_input_probe = 1s;

// An answer that may never arrive carries no output, which so comes first in the next result.
Outcome leave_output() {
  Outcome outcome;
  outcome.add_notice(dropped_notice);
  return outcome;
}

// Decides which request runs its cell when, and how long each one waits.
class LocalSession final : public Session {
 public:
  LocalSession(std::shared_ptr<const SessionSetup> setup, std::unique_ptr<recording::Sink> sink)
      : recorder_(std::move(sink)),
        workbench_(std::move(setup), recorder_, [this] { changed_.notify_all(); }) {}

  os::Task<Outcome> send(Request request, std::shared_ptr<os::Cancellation> cancellation) override {
    if (cancellation->requested()) co_return Outcome();
    apply(request.control);
    Visit visit(*this, std::move(cancellation), request.timeout);

    if (request.requirements &&
        request.requirements->action == policy::RequirementsRequest::Action::get) {
      workbench_.add_notice(requirements_notice + workbench_.packages().describe());
      request.requirements.reset();
    }
    const Control control = request.control;
    if (request.needs_turn()) {
      if (!is_next(visit)) co_await wait_for_turn(visit);
      if (visit.cancelled()) co_return Outcome();
      if (!is_next(visit) || visit.restarts != restarts_) co_return refuse(visit);
      visit.cell = latest_ = workbench_.run(std::move(request));
      visit.owns_cell = true;
    } else {
      add_note(std::move(request.note));
      if (request.input) {
        co_await wait_for_earlier_cells(visit);
        if (!visit.cancelled()) workbench_.give_input(*request.input);
      }
      visit.cell = latest_;
      workbench_.checkpoint();
    }
    visit.queued = false;
    if (visits_.size() > 1) changed_.notify_all();
    if (visit.cell) co_await wait_for_cell(visit);
    if (workbench_.restoring()) co_await wait_for_checkpoint(visit);
    if (visit.cancelled()) co_return Outcome();
    co_return visit.client_left() ? leave_output() : conclude(visit, control);
  }

  void add_note(std::string text) override { recorder_.add_note(std::move(text)); }

  std::vector<Part> close() override {
    closed_ = true;
    end_processes();
    recorder_.close();
    return visits_.empty() ? workbench_.take_output() : std::vector<Part>();
  }

  bool busy() const override { return workbench_.running() || !visits_.empty(); }

 private:
  // One request, for as long as it waits.
  struct Visit {
    Visit(LocalSession& host, std::shared_ptr<os::Cancellation> token, Clock::duration timeout)
        : session(host),
          cancellation(std::move(token)),
          deadline(Clock::now() + timeout),
          restarts(host.restarts_) {
      session.visits_.push_back(this);
      cancellation->on_request([this] {
        if (owns_cell && !cell->over()) session.apply(Control::interrupt);
        session.changed_.notify_all();
      });
      cancellation->on_leave([this] { session.changed_.notify_all(); });
    }
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit() {
      cancellation->on_request({});
      cancellation->on_leave({});
      session.visits_.remove(this);
      session.changed_.notify_all();
    }

    bool cancelled() const { return cancellation->requested(); }
    bool client_left() const { return cancellation->client_left(); }

    LocalSession& session;
    std::shared_ptr<os::Cancellation> cancellation;
    Clock::time_point deadline;
    int restarts;
    bool queued = true;
    std::shared_ptr<const CellState> cell;
    bool owns_cell = false;
    bool found_reader = false;
  };

  void apply(Control control) {
    if (control == Control::interrupt) {
      interrupted_at_prompt_ = workbench_.prompts_for_input();
      workbench_.interrupt();
      interrupted_cell_ = workbench_.running();
      interrupted_at_ = Clock::now();
    } else if (control == Control::restart) {
      end_processes();
      workbench_.add_notice(restarted_notice);
    }
  }

  void end_processes() {
    ++restarts_;
    latest_.reset();
    workbench_.stop();
  }

  // A cell waits until earlier requests have left, so that each collects its own output.
  bool is_next(const Visit& visit) const {
    return !closed_ && !workbench_.running() && visits_.front() == &visit;
  }

  bool interrupt_in_transit() const {
    return interrupted_cell_ == workbench_.running() &&
           Clock::now() < interrupted_at_ + interrupt_transit;
  }

  // A prompt may have crossed the interrupt, unless it follows the one that was interrupted.
  bool prompts_for_input() {
    return workbench_.prompts_for_input() && (interrupted_at_prompt_ || !interrupt_in_transit());
  }

  os::Task<> wait_for_turn(const Visit& visit) {
    while (!is_next(visit) && !visit.cancelled() && !closed_ && visit.restarts == restarts_) {
      auto limit = std::max(visit.deadline, interrupted_at_ + interrupt_grace);
      if (const auto cell = workbench_.running(); cell && visits_.front()->queued) {
        if (!cell->interrupt_requested()) break;
        limit = interrupted_at_ + interrupt_grace;
      }
      if (Clock::now() >= limit) break;
      co_await changed_.wait(limit);
    }
  }

  // Input is for the cell that was sent last, unless the running one is asking for some.
  os::Task<> wait_for_earlier_cells(const Visit& visit) {
    while (*std::ranges::find(visits_, true, &Visit::queued) != &visit && !visit.cancelled() &&
           !workbench_.prompts_for_input()) {
      co_await changed_.wait();
    }
  }

  os::Task<> wait_for_cell(Visit& visit) {
    Clock::duration pause = first_input_probe;
    while (!visit.cell->over() && !visit.cancelled() && !prompts_for_input() &&
           !visit.client_left() && !visit.found_reader && Clock::now() < visit.deadline) {
      const auto probe = Clock::now() + pause;
      co_await changed_.wait(std::min(probe, visit.deadline));
      if (Clock::now() < probe) continue;
      visit.found_reader =
          !visit.cell->over() && !interrupt_in_transit() && workbench_.blocked_on_input();
      pause = std::min<Clock::duration>(pause * 2, rarest_input_probe);
    }
  }

  // So that one result tells both of a death and of what was saved.
  os::Task<> wait_for_checkpoint(const Visit& visit) {
    while (workbench_.restoring() && !visit.cancelled() && !visit.client_left() &&
           Clock::now() < visit.deadline) {
      co_await changed_.wait(visit.deadline);
    }
  }

  Outcome refuse(const Visit& visit) {
    Outcome outcome{.is_error = true};
    outcome.add_notice(closed_ || visit.restarts != restarts_
                           ? overtaken_notice
                           : busy_notice(workbench_.prompts_for_input()));
    return outcome;
  }

  Outcome conclude(const Visit& visit, Control control) {
    Outcome outcome;
    const bool abandoned = visit.cell && visit.cell->phase() == Phase::abandoned;
    // After a restart, the output is for the request that asked for it, unless the session is gone.
    if (!abandoned || closed_) {
      outcome.parts = workbench_.take_output();
      outcome.is_error = workbench_.take_death() && !visit.cell && control == Control::none;
    }
    if (!visit.cell) {
      if (!has_notice(outcome, restarted_notice) && !has_notice(outcome, requirements_notice)) {
        outcome.add_notice("idle");
      }
      return outcome;
    }
    if (visit.cell->over() && visit.cell == latest_) latest_.reset();
    add_status(visit, outcome);
    return outcome;
  }

  void add_status(const Visit& visit, Outcome& outcome) {
    if (visit.cell->over()) return tell_ending(visit.cell->phase(), closed_, outcome);
    const Packages& packages = workbench_.packages();
    outcome.add_notice(unfinished_notice(
        {.preparing = packages.preparing() ? std::optional(packages.progress()) : std::nullopt,
         .restoring = visit.cell->phase() == Phase::restoring,
         .reading = visit.found_reader || prompts_for_input(),
         .interrupted = visit.cell->interrupt_requested(),
         .stoppable = workbench_.stoppable_worker().has_value()}));
  }

  os::Condition changed_;
  Recorder recorder_;
  Workbench workbench_;
  std::list<const Visit*> visits_;           // In order of arrival.
  std::shared_ptr<const CellState> latest_;  // Until a result has told of its end.
  std::shared_ptr<const CellState> interrupted_cell_;
  Clock::time_point interrupted_at_;
  bool interrupted_at_prompt_ = false;
  int restarts_ = 0;
  bool closed_ = false;
};

}  // namespace

std::shared_ptr<Session> make_local_session(std::shared_ptr<const SessionSetup> setup,
                                            std::unique_ptr<recording::Sink> sink) {
  return std::make_shared<LocalSession>(std::move(setup), std::move(sink));
}

}  // namespace sandcell::runner
