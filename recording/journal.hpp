#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "os/fd.hpp"
#include "recording/sink.hpp"

namespace sandcell::recording {

// Writes one session's file, which it makes for the first entry and keeps locked from then on.
// What the disk does not take waits in memory, and the next write goes on from that very byte.
class Journal final : public Sink {
 public:
  struct Events {
    std::function<void(const std::string&)> warn;  // Once for each kind of trouble.
    // After the first cell, and again whenever the file has grown by a good part of its limit.
    std::function<void()> time_to_prune;
  };

  // The parent of `directory` must exist: one that was made here would be hidden from no sandbox
  // that already runs.
  Journal(std::filesystem::path directory, Header header, std::uint64_t max_bytes, Events events);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal() override;

  void append(std::span<const Entry> entries) override;

 private:
  void admit(const Entry& entry);
  void write_backlog();
  void create();

  std::filesystem::path directory_;
  std::filesystem::path path_;
  std::uint64_t max_bytes_;
  Events events_;
  os::Fd file_;
  std::string backlog_;
  std::size_t header_size_;
  std::uint64_t written_ = 0;
  std::uint64_t prune_at_ = 0;
  bool dropping_ = false;  // The backlog overflowed.
  bool full_ = false;
  bool warned_ = false;
};

}  // namespace sandcell::recording
