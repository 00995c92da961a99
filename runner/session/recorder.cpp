#include "runner/session/recorder.hpp"

#include <algorithm>

#include "net/base64.hpp"
#include "recording/time.hpp"

namespace sandcell::runner {
namespace {

using namespace std::chrono_literals;
using Phase = CellState::Phase;
using Status = recording::Ending::Status;

constexpr auto flush_delay = 200ms;
constexpr std::size_t largest_text_entry = 64U << 10U;

constexpr std::size_t head_of_cell = 960U << 10U;
constexpr std::size_t head_between_cells = 64U << 10U;
constexpr std::size_t tail_bytes = 64U << 10U;
constexpr std::size_t most_images = 100;
constexpr std::size_t most_image_bytes = 32U << 20U;
constexpr std::size_t most_notices = 100;

Status status_of(Phase phase) {
  switch (phase) {
    case Phase::succeeded:
      return Status::succeeded;
    case Phase::interrupted:
      return Status::interrupted;
    case Phase::died:
      return Status::died;
    case Phase::abandoned:
      return Status::abandoned;
    default:
      return Status::failed;
  }
}

}  // namespace

Recorder::Recorder(std::unique_ptr<recording::Sink> sink)
    : sink_(std::move(sink)), allowance_{ClippedText(head_between_cells, tail_bytes)} {}

void Recorder::begin_request(std::string note) {
  if (sink_) preamble_ = Preamble{std::move(note)};
}

void Recorder::begin_cell(int number, const Cell& cell, policy::Language host) {
  if (!sink_) return;
  if (cell_began_) end_cell(Status::succeeded);  // The start-up code.
  renew_allowance(head_of_cell);
  recording::Cell entry{number, recording::now(), policy::key_of(cell.language), cell.code};
  if (number == 0) {
    batch_.emplace_back(std::move(entry));
  } else {
    release_preamble(std::move(entry));
  }
  cells_by_host_[host].push_back(number);
  cell_began_ = os::Clock::now();
  begun_ = true;
  flush();
}

void Recorder::end_request(Phase phase) {
  if (cell_began_) end_cell(status_of(phase));
  release_preamble(std::nullopt);
  flush();
}

void Recorder::add_note(std::string text) {
  if (text.empty()) return;
  batch_.emplace_back(recording::Note{std::move(text)});
  begun_ = true;
  flush();
}

void Recorder::add_text(std::string_view clean) {
  if (sink_) queue_text(allowance_.text.pass(clean));
}

void Recorder::add_image(std::string_view png) {
  if (!sink_) return;
  allowance_.image_bytes += png.size();
  if (++allowance_.images > most_images || allowance_.image_bytes > most_image_bytes) {
    ++allowance_.omitted_images;
    return;
  }
  batch_.emplace_back(recording::Plot{net::to_base64(png)});
  flush();
}

// A notice's first word is as fixed as an argument's name: programs go by it too.
void Recorder::add_notice(const std::string& text) {
  if (!sink_) return;
  if (text.starts_with("restarted:")) {
    renew_allowance(head_between_cells);
    cells_by_host_.clear();
    batch_.emplace_back(recording::Restart{});
    return flush();
  }
  if (++allowance_.notices > most_notices) return;
  if (text.starts_with("sandbox:")) {
    batch_.emplace_back(recording::Refusal{text});
  } else {
    (preamble_ && !cell_began_ ? preamble_->notices : batch_).emplace_back(recording::Notice{text});
  }
  if (cell_began_) return flush_soon();
  flush();
}

void Recorder::lose_variables(std::optional<policy::Language> host, int last_kept) {
  recording::Rollback rollback;
  for (auto& [language, cells] : cells_by_host_) {
    if (host && language != *host) continue;
    const auto lost = std::ranges::find_if(cells, [&](int cell) { return cell > last_kept; });
    rollback.cells.insert(rollback.cells.end(), lost, cells.end());
    cells.erase(lost, cells.end());
  }
  if (rollback.cells.empty()) return;
  std::ranges::sort(rollback.cells);
  // They tell of this, and not of a cell that may follow in the same request.
  if (preamble_) {
    std::ranges::move(std::exchange(preamble_->notices, {}), std::back_inserter(batch_));
  }
  batch_.emplace_back(std::move(rollback));
  flush();
}

void Recorder::close() {
  renew_allowance(0);
  batch_.emplace_back(recording::Closed{});
  flush();
  timer_.cancel();
  sink_.reset();
}

void Recorder::end_cell(Status status) {
  renew_allowance(head_between_cells);
  const auto duration = os::Clock::now() - cell_began_.value_or(os::Clock::now());
  cell_began_.reset();
  batch_.emplace_back(
      recording::Ending{status, std::chrono::round<std::chrono::milliseconds>(duration)});
}

// First settles what the last one held back.
void Recorder::renew_allowance(std::size_t text_bytes) {
  const auto tell_of_cut = [this](std::uint64_t count, const char* unit) {
    if (count == 0) return;
    batch_.emplace_back(recording::Notice{"recording cut: " + std::to_string(count) + unit +
                                          (count == 1 ? "" : "s") + " left out"});
  };
  ClippedText::Rest rest = allowance_.text.take_rest();
  tell_of_cut(rest.omitted, " byte");
  if (!rest.tail.empty()) batch_.emplace_back(recording::Output{std::move(rest.tail)});
  tell_of_cut(allowance_.omitted_images, " plot");
  tell_of_cut(std::max(allowance_.notices, most_notices) - most_notices, " notice");
  allowance_ = {ClippedText(text_bytes, tail_bytes)};
}

void Recorder::release_preamble(std::optional<recording::Cell> cell) {
  Preamble preamble = std::exchange(preamble_, std::nullopt).value_or(Preamble());
  if (!preamble.note.empty()) {
    batch_.emplace_back(recording::Note{std::move(preamble.note)});
    begun_ = true;
  }
  if (cell) batch_.emplace_back(std::move(*cell));
  std::ranges::move(preamble.notices, std::back_inserter(batch_));
}

void Recorder::queue_text(std::string_view text) {
  if (text.empty()) return;
  if (batch_.empty() || !std::holds_alternative<recording::Output>(batch_.back())) {
    batch_.emplace_back(recording::Output{});
  }
  std::string& queued = std::get<recording::Output>(batch_.back()).text;
  queued += text;
  if (queued.size() >= largest_text_entry) return flush();
  flush_soon();
}

// The timer is left to run out, which costs a run of quick cells less than cancelling it would.
void Recorder::flush_soon() {
  if (std::exchange(timer_set_, true)) return;
  timer_.after(flush_delay, [this] {
    timer_set_ = false;
    flush();
  });
}

void Recorder::flush() {
  if (sink_ && begun_ && !batch_.empty()) sink_->append(batch_);
  batch_.clear();
}

}  // namespace sandcell::runner
