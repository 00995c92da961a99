#include "runner/output/saved_output.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <string>

namespace sandcell::runner {
namespace {

constexpr std::uint64_t most_bytes = 1ULL << 30U;
constexpr std::size_t most_files = 4096;

}  // namespace

SavedOutput::File SavedOutput::create(std::string_view stem, std::string_view extension) {
  while (total_size_ > most_bytes || entries_.size() >= most_files) {
    ::unlink(entries_.front().path.c_str());
    total_size_ -= entries_.front().size;
    entries_.pop_front();
  }
  auto path =
      directory_ / (std::string(stem) + "-" + std::to_string(++created_) + std::string(extension));
  os::Fd fd = os::checked(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600),
                          "cannot create " + path.string());
  entries_.push_back({path});
  return {std::move(path), std::move(fd)};
}

void SavedOutput::append(const File& file, std::string_view bytes) {
  const auto entry = std::ranges::find(entries_.rbegin(), entries_.rend(), file.path, &Entry::path);
  if (entry == entries_.rend()) return;  // It has been removed to make room.
  entry->size += bytes.size();
  total_size_ += bytes.size();
  os::write_all(file.fd.get(), bytes);
}

}  // namespace sandcell::runner
