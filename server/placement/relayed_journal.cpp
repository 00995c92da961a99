#include "server/placement/relayed_journal.hpp"

#include <algorithm>
#include <utility>

#include "recording/time.hpp"

namespace sandcell::server {

using recording::Entry;
using Status = recording::Ending::Status;

void RelayedJournal::relay(std::string_view lines) {
  std::vector<Entry> entries;
  while (sink_ && !lines.empty()) {
    const std::string_view line = lines.substr(0, lines.find('\n'));
    lines.remove_prefix(std::min(line.size() + 1, lines.size()));
    auto entry = recording::decode(line);
    // How the session begins and ends is for the gateway to say.
    if (!entry || std::holds_alternative<recording::Header>(*entry) ||
        std::holds_alternative<recording::Closed>(*entry)) {
      continue;
    }
    if (const auto* cell = std::get_if<recording::Cell>(&*entry)) {
      last_cell_ = std::max(last_cell_, cell->number);
      cell_began_ = recording::now();
    } else if (std::holds_alternative<recording::Ending>(*entry)) {
      cell_began_.reset();
    }
    entries.push_back(std::move(*entry));
  }
  append(entries);
}

void RelayedJournal::add_note(std::string text) {
  if (!text.empty()) append({recording::Note{std::move(text)}});
}

void RelayedJournal::on_job_lost(const std::string& notice) {
  if (!begun_) return;
  std::vector<Entry> entries{recording::Notice{notice}};
  end_open_cell(Status::died, entries);
  entries.emplace_back(recording::Restart{});
  append(entries);
}

void RelayedJournal::close() {
  std::vector<Entry> entries;
  end_open_cell(Status::abandoned, entries);
  entries.emplace_back(recording::Closed{});
  if (begun_) append(entries);
  sink_.reset();
}

void RelayedJournal::end_open_cell(Status status, std::vector<Entry>& entries) {
  if (const auto began = std::exchange(cell_began_, std::nullopt)) {
    entries.emplace_back(recording::Ending{status, recording::now() - *began});
  }
}

void RelayedJournal::append(const std::vector<Entry>& entries) {
  if (!sink_ || entries.empty()) return;
  begun_ = true;
  sink_->append(entries);
}

}  // namespace sandcell::server
