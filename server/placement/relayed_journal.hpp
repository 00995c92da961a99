#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "recording/sink.hpp"

namespace sandcell::server {

// Keeps a placed session's recording on the gateway, across all of its jobs.
class RelayedJournal {
 public:
  // Without a sink it records nothing.
  explicit RelayedJournal(std::unique_ptr<recording::Sink> sink) : sink_(std::move(sink)) {}

  // Lines from the far side.
  void relay(std::string_view lines);

  void add_note(std::string text);
  void on_job_lost(const std::string& notice);
  void close();

  // So that the next job numbers its cells on from here.
  int last_cell() const { return last_cell_; }

 private:
  void end_open_cell(recording::Ending::Status status, std::vector<recording::Entry>& entries);
  void append(const std::vector<recording::Entry>& entries);

  std::unique_ptr<recording::Sink> sink_;
  std::optional<recording::Time> cell_began_;
  int last_cell_ = 0;
  bool begun_ = false;
};

}  // namespace sandcell::server
