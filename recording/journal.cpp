#include "recording/journal.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "os/random.hpp"
#include "recording/time.hpp"

namespace sandcell::recording {
namespace {

constexpr std::size_t most_backlog = 8U << 20U;
constexpr std::size_t room_for_last_lines = 256;

constexpr const char* gap_notice = "recording cut: the file could not be written for a while";
constexpr const char* full_notice = "recording stopped: this session reached recording.max_size";

// As "20250301-140509-3fa2c1".
std::string make_id(Time time) {
  std::string id = format_time(time);
  id.erase(id.find('.'));
  std::erase_if(id, [](char letter) { return letter == '-' || letter == ':'; });
  std::ranges::replace(id, 'T', '-');
  return id + "-" + os::random_hex(3);
}

template <typename... Kinds>
bool is_any_of(const Entry& entry) {
  return (std::holds_alternative<Kinds>(entry) || ...);
}

}  // namespace

Journal::Journal(std::filesystem::path directory, Header header, std::uint64_t max_bytes,
                 Events events)
    : directory_(std::move(directory)),
      path_(directory_ / (make_id(header.time) + ".jsonl")),
      max_bytes_(max_bytes),
      events_(std::move(events)),
      backlog_(encode(std::move(header))),
      header_size_(backlog_.size()) {}

Journal::~Journal() {
  if (!file_) return;
  write_backlog();
  if (written_ < header_size_) ::unlink(path_.c_str());
}

void Journal::append(std::span<const Entry> entries) {
  for (const Entry& entry : entries) {
    if (backlog_.size() > most_backlog) write_backlog();
    admit(entry);
  }
  write_backlog();
  if (written_ >= prune_at_ && std::ranges::any_of(entries, is_any_of<Ending>)) {
    prune_at_ = written_ + max_bytes_ / 16;
    events_.time_to_prune();
  }
}

void Journal::admit(const Entry& entry) {
  if (is_any_of<Closed>(entry)) {
    backlog_ += encode(entry);
    return;
  }
  if (full_) return;
  if (backlog_.size() > most_backlog) {
    if (!std::exchange(dropping_, true)) backlog_ += encode(Notice{gap_notice});
    return;
  }
  // Output would pass for that of the last cell before the gap.
  if (dropping_ && !is_any_of<Cell, Note, Restart, Rollback>(entry)) return;
  if (is_any_of<Cell>(entry)) dropping_ = false;

  const std::string line = encode(entry);
  full_ = written_ + backlog_.size() + line.size() + room_for_last_lines > max_bytes_;
  backlog_ += full_ ? encode(Notice{full_notice}) : line;
  if (full_) events_.warn(std::string(full_notice) + " (" + path_.string() + ")");
}

void Journal::write_backlog() {
  try {
    if (!file_) create();
    while (!backlog_.empty()) {
      const ssize_t count =
          TEMP_FAILURE_RETRY(::write(file_.get(), backlog_.data(), backlog_.size()));
      if (count < 0) os::throw_errno("cannot write " + path_.string());
      backlog_.erase(0, static_cast<std::size_t>(count));
      written_ += static_cast<std::uint64_t>(count);
    }
    backlog_.shrink_to_fit();
  } catch (const std::system_error& error) {
    if (std::exchange(warned_, true)) return;
    events_.warn(std::string(error.what()) +
                 ". Cells still run, and recording goes on once the file can be written");
  }
}

void Journal::create() {
  if (::mkdir(directory_.c_str(), 0700) != 0 && errno != EEXIST) {
    os::throw_errno("cannot create " + directory_.string());
  }
  const std::string failure = "cannot create " + path_.string();
  file_ = os::checked(
      ::open(path_.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_EXCL | O_CLOEXEC, 0600), failure);
  // A file system without locks still gets its recording.
  ::flock(file_.get(), LOCK_EX | LOCK_NB);
}

}  // namespace sandcell::recording
