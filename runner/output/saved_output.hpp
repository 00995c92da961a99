#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <string_view>

#include "os/fd.hpp"

namespace sandcell::runner {

// The files that hold what did not fit into a session's results. The oldest are removed once they
// pass 1 GiB together. The directory is read-only in the sandbox.
class SavedOutput {
 public:
  struct File {
    std::filesystem::path path;
    os::Fd fd;
  };

  explicit SavedOutput(std::filesystem::path directory) : directory_(std::move(directory)) {}

  // Both throw std::system_error, as on a full disk.
  File create(std::string_view stem, std::string_view extension);
  void append(const File& file, std::string_view bytes);

 private:
  struct Entry {
    std::filesystem::path path;
    std::uint64_t size = 0;
  };

  std::filesystem::path directory_;
  std::deque<Entry> entries_;
  std::uint64_t created_ = 0;
  std::uint64_t total_size_ = 0;
};

}  // namespace sandcell::runner
