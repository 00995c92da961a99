#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "os/fd.hpp"
#include "recording/entry.hpp"

namespace sandcell::recording {

// Reads a journal, which may still be growing.
class Reader {
 public:
  // Throws std::runtime_error, for the user, if it is no journal or is of a later format.
  explicit Reader(const std::filesystem::path& file);

  const Header& header() const { return header_; }

  // The entries after the header. Nothing at the end, though a later call may find more.
  std::optional<Entry> next();

  // Whole lines that could not be read.
  std::size_t skipped() const { return skipped_; }

 private:
  os::Fd file_;
  std::string unread_;
  Header header_;
  std::size_t skipped_ = 0;
};

}  // namespace sandcell::recording
