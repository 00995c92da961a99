#include "recording/store.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <stdexcept>
#include <tuple>

#include "os/fd.hpp"

namespace sandcell::recording {
namespace {

namespace fs = std::filesystem;

Time time_of(const timespec& stamp) {
  return Time(std::chrono::seconds(stamp.tv_sec)) +
         std::chrono::floor<std::chrono::milliseconds>(std::chrono::nanoseconds(stamp.tv_nsec));
}

}  // namespace

fs::path directory_in(const fs::path& state) { return state / "recordings"; }

std::vector<Stored> list(const fs::path& directory) {
  std::error_code error;
  const fs::directory_iterator entries(directory, error);
  if (error && error != std::errc::no_such_file_or_directory) {
    throw std::system_error(error, "cannot list " + directory.string());
  }
  std::vector<Stored> found;
  for (const fs::directory_entry& entry : entries) {
    const fs::path& file = entry.path();
    struct stat status{};
    if (file.extension() != ".jsonl" || ::lstat(file.c_str(), &status) != 0) continue;
    // An empty one is just being made, and may not be locked yet.
    if (!S_ISREG(status.st_mode) || status.st_size == 0) continue;
    found.push_back({file.stem().string(), file, time_of(status.st_mtim),
                     static_cast<std::uint64_t>(status.st_size)});
  }
  std::ranges::sort(found, std::greater(),
                    [](const Stored& stored) { return std::tie(stored.changed, stored.id); });
  return found;
}

Stored find(const fs::path& directory, const std::string& id) {
  std::vector<Stored> found = list(directory);
  if (found.empty()) {
    throw std::runtime_error("there are no recordings in " + directory.string() +
                             ". A session is recorded from its first cell");
  }
  if (id.empty()) return found.front();
  if (const auto exact = std::ranges::find(found, id, &Stored::id); exact != found.end()) {
    return *exact;
  }
  std::erase_if(found, [&](const Stored& stored) { return !stored.id.starts_with(id); });
  if (found.size() == 1) return found.front();
  const std::string problem =
      found.empty() ? "no recording has the id \"" + id + "\""
                    : std::to_string(found.size()) + " recordings start with \"" + id + "\"";
  throw std::runtime_error(problem + ". `sandcell recordings` lists the ids");
}

bool is_live(const Stored& stored) {
  const os::Fd file(::open(stored.file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  return file && ::flock(file.get(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

}  // namespace sandcell::recording
