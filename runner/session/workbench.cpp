#include "runner/session/workbench.hpp"

#include "runner/refusals/worker_directory.hpp"
#include "runner/session/blocked_reader.hpp"
#include "runner/session/notices.hpp"

namespace sandcell::runner {
namespace {

using policy::Language;
using Phase = CellState::Phase;

// Past this, a background process that prints for ever is held until the next call.
constexpr std::size_t most_idle_output = 16U << 20U;
// How long a cell has to heed a second interrupt.
constexpr std::chrono::seconds last_chance{2};

}  // namespace

Workbench::Workbench(std::shared_ptr<const SessionSetup> setup, Recorder& recorder,
                     std::function<void()> changed)
    : setup_(std::move(setup)),
      recorder_(recorder),
      changed_(std::move(changed)),
      storage_(std::make_shared<Storage>(setup_->context)),
      transcript_(setup_->output, storage_->results()),
      refusals_(*setup_->policy, storage_->paths(), [this] { return current_directory(); }),
      packages_(setup_),
      workers_(
          *setup_, storage_, packages_,
          {[this](std::string_view text) { on_printed(text); },
           [this](Language language, Report report) { on_report(language, std::move(report)); },
           [this](const policy::Explanation& refusal) { refusals_.report(refusal); },
           [this](std::optional<Language> language, const std::string& cause) {
             on_death(language, cause);
           }}),
      checkpoints_(setup_->settings->checkpoints, workers_),
      questions_(setup_->interpreters, workers_, checkpoints_, packages_,
                 [this](std::string notice) { add_notice(std::move(notice)); }) {
  for (const std::string& notice : setup_->first_notices) transcript_.add_notice(notice);
}

std::shared_ptr<const CellState> Workbench::run(Request request) {
  explain_refusals();
  const auto state = std::make_shared<CellState>();
  cell_ = state;
  recorder_.begin_request(std::move(request.note));
  left_ = std::move(request);
  transcript_.begin_cell();
  resume_output();
  advance();
  return state;
}

void Workbench::advance() {
  if (restoring()) return hold();
  if (std::exchange(left_.control, Control::none) == Control::undo) return undo();
  if (left_.requirements || (left_.cell && packages_.lacks_configured())) return prepare();
  if (!left_.cell) return end_cell(Phase::succeeded);
  try {
    if (const auto& startup = setup_->startup; startup && !started_) {
      started_ = questions_.host_of(startup->language);
      return submit({startup->language, startup->code});
    }
    const Cell cell = std::move(*left_.cell);
    left_.cell.reset();
    advice_ = packages_.advise_on_code(cell.language, cell.code);
    submit(cell);
  } catch (const std::exception& error) {
    workers_.stop();
    on_death(std::nullopt, error.what());
  }
}

void Workbench::prepare() {
  const auto request = std::exchange(left_.requirements, std::nullopt);
  packages_.prepare(request.value_or(policy::RequirementsRequest()),
                    [this, announce = request.has_value()](const std::string& failure) {
                      if (failure.empty()) {
                        return workers_.update_libraries(
                            [this, announce, cell = cell_](const std::string& conflicts) {
                              if (cell == cell_) on_prepared(announce, conflicts);
                            });
                      }
                      transcript_.add_text(failure + "\n");
                      recorder_.add_notice(failure);
                      add_notice("requirements failed: nothing changed, and nothing ran");
                      end_cell(Phase::withheld);
                    });
}

void Workbench::on_prepared(bool announce, const std::string& conflicts) {
  if (announce || !conflicts.empty()) add_notice(prepared_notice(packages_, conflicts));
  advance();
}

void Workbench::submit(const Cell& cell) {
  refusals_.begin_cell(cell.code);
  cell_began_ = ticks_since_boot();
  host_ = questions_.host_of(cell.language);
  Worker& worker = workers_.get(*host_);
  cell_->on_submitted();
  if (!left_.cell && left_.input) give_input(std::exchange(left_.input, std::nullopt).value_or(""));
  const int number = left_.cell ? 0 : ++cells_;
  checkpoints_.begin_cell(*host_, number, cell.code);
  worker.send(cell.language == Language::sql ? Order::run_sql : Order::run,
              std::to_string(number) + "\n" + cell.code);
  recorder_.begin_cell(number, cell, *host_);
}

void Workbench::end_cell(Phase phase) {
  packages_.cancel();
  questions_.forget();
  left_ = {};
  advice_.clear();
  checkpoints_.on_idle();
  held_.reset();
  last_chance_.reset();
  if (cell_) std::exchange(cell_, nullptr)->end(phase);
  if (!std::exchange(forced_, false) && phase == Phase::interrupted) add_notice(interrupted_notice);
  explain_refusals();
  recorder_.end_request(phase);
  changed_();
}

void Workbench::give_input(const std::string& text) {
  if (left_.cell) {
    left_.input = left_.input.value_or("") + text;
  } else if (!cell_ || cell_->phase() < Phase::submitted) {
    add_notice("stdin was dropped: no cell is running. Send it with the cell");
  } else if (!current_worker()->input().write(text)) {
    add_notice("stdin was dropped: the cell's input has ended, or too much is unread");
  } else {
    cell_->on_input();
    last_chance_.reset();  // It answered the interrupts with a prompt, as a debugger does.
  }
}

void Workbench::interrupt() {
  if (!cell_) return;
  if (cell_->phase() == Phase::preparing) return end_cell(Phase::interrupted);
  if (cell_->interrupt_requested() && !last_chance_) {
    last_chance_.emplace().after(last_chance, [this] { force_stop(); });
  }
  if (cell_->request_interrupt()) current_worker()->interrupt();
  questions_.interrupt();
}

void Workbench::checkpoint() {
  if (!cell_) checkpoints_.take();
}

void Workbench::stop() {
  workers_.stop();
  checkpoints_.forget(std::nullopt);
  questions_.on_death(std::nullopt);
  started_.reset();
  end_cell(Phase::abandoned);
}

bool Workbench::prompts_for_input() {
  return cell_ && cell_->phase() == Phase::reading && current_worker()->input().starved();
}

bool Workbench::blocked_on_input() {
  if (!cell_ || cell_->phase() < Phase::running) return false;
  const InputPipe& input = current_worker()->input();
  return input.starved() && has_blocked_reader(input.read_end(), workers_.processes(), cell_began_);
}

void Workbench::add_notice(std::string text) {
  recorder_.add_notice(text);
  transcript_.add_notice(std::move(text));
}

std::vector<Part> Workbench::take_output() {
  workers_.catch_up();
  resume_output();
  explain_refusals();
  return transcript_.take();
}

void Workbench::on_printed(std::string_view text) {
  transcript_.add_text(text);
  recorder_.add_text(text);
  refusals_.on_printed(text);
  if (!cell_) idle_output_ += text.size();
  if (idle_output_ > most_idle_output) workers_.hold_output(true);
}

void Workbench::resume_output() {
  if (std::exchange(idle_output_, 0) > most_idle_output) workers_.hold_output(false);
}

void Workbench::explain_refusals() {
  for (std::string& notice : refusals_.take_notices(!cell_)) add_notice(std::move(notice));
}

std::optional<std::filesystem::path> Workbench::current_directory() {
  Worker* const worker = current_worker();
  if (worker == nullptr) return std::nullopt;
  return worker_directory(worker->input().read_end(), workers_.processes());
}

void Workbench::on_report(Language language, Report report) {
  if (!cell_ || language != host_) throw BadFrame("a message out of turn");
  Worker& worker = *current_worker();
  if (cell_->on_report(report.kind)) worker.interrupt();

  if (report.kind == Report::Kind::image) {
    worker.output().catch_up();
    recorder_.add_image(report.payload);
    transcript_.add_image(std::move(report.payload));
    worker.send(Order::answer);
  } else if (report.kind == Report::Kind::question) {
    worker.output().catch_up();
    questions_.ask(language, left_.cell ? 0 : cells_, report.payload);
  } else if (report.kind == Report::Kind::wants_input) {
    changed_();
  } else if (cell_->over()) {
    on_cell_over(worker);
  }
}

void Workbench::on_cell_over(Worker& worker) {
  worker.output().finish();
  worker.input().reset();
  for (std::string& notice : questions_.take_advice()) add_notice(std::move(notice));
  if (!advice_.empty()) add_notice(advice_);
  if (!left_.cell || cell_->phase() == Phase::interrupted) return end_cell(cell_->phase());
  // That was the start-up code.
  if (cell_->phase() == Phase::succeeded) return advance();
  add_notice("startup failed, so the cell did not run. Send it again to run it regardless");
  end_cell(Phase::withheld);
}

}  // namespace sandcell::runner
