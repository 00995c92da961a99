#include "runner/guest/r/descriptors.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>
#include <optional>

#include "os/fd.hpp"

namespace sandcell::guest::r {
namespace {

using Kind = Descriptor::Kind;

constexpr unsigned memory_devices = 1;  // /dev/null, /dev/urandom and their like.
constexpr int longest_clock_tick_ms = 10;
constexpr int flags_to_keep = O_ACCMODE | O_APPEND | O_NONBLOCK | O_SYNC | O_DIRECT | O_CLOEXEC;

std::string link_to(int number) { return "/proc/self/fd/" + std::to_string(number); }

bool is_same_pipe(const struct stat& status, int number) {
  struct stat other{};
  return S_ISFIFO(status.st_mode) && fstat(number, &other) == 0 && other.st_dev == status.st_dev &&
         other.st_ino == status.st_ino;
}

bool same_time(const timespec& one, const timespec& other) {
  return one.tv_sec == other.tv_sec && one.tv_nsec == other.tv_nsec;
}

Kind kind_of(int number, const struct stat& status) {
  if (is_same_pipe(status, STDIN_FILENO)) return Kind::input;
  if (is_same_pipe(status, STDOUT_FILENO)) return Kind::output;
  if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) return Kind::stream;
  const std::string details = read_proc_file("/proc/self/fdinfo/" + std::to_string(number));
  return details.find("\nlock:") == std::string::npos ? Kind::file : Kind::locked_file;
}

// A second write in the same tick of the clock would leave the file's times as they are.
void outwait_time_stamp(const struct stat& status) {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  if (same_time(now, status.st_ctim)) poll(nullptr, 0, longest_clock_tick_ms + 1);
}

std::optional<Descriptor> describe(int number) {
  struct stat status{};
  int flags = fcntl(number, F_GETFL);
  if (flags < 0 || (flags & O_PATH) != 0 || fstat(number, &status) != 0) return {};
  if (S_ISCHR(status.st_mode) && major(status.st_rdev) == memory_devices) return {};
  if (fcntl(number, F_GETFD) == FD_CLOEXEC) flags |= O_CLOEXEC;
  const Kind kind = kind_of(number, status);
  if (kind == Kind::file) outwait_time_stamp(status);
  return Descriptor{.number = number,
                    .kind = kind,
                    .flags = flags & flags_to_keep,
                    .offset = kind == Kind::file ? lseek(number, 0, SEEK_CUR) : 0,
                    .status = status,
                    .path = std::filesystem::read_symlink(link_to(number))};
}

bool replace(const Descriptor& descriptor, int source) {
  return dup3(source, descriptor.number, descriptor.flags & O_CLOEXEC) >= 0;
}

void replace_with_handle(const Descriptor& descriptor, const std::string& path) {
  const os::Fd handle(open(path.c_str(), O_PATH | O_CLOEXEC));
  if (!replace(descriptor, handle.get())) os::throw_errno("cannot let go of " + descriptor.path);
}

bool is_unchanged(const Descriptor& file) {
  struct stat now{};
  if (fstat(file.number, &now) != 0) return false;
  return S_ISDIR(now.st_mode) ||
         (now.st_size == file.status.st_size && same_time(now.st_ctim, file.status.st_ctim));
}

bool open_again(const Descriptor& file) {
  const os::Fd again(open(link_to(file.number).c_str(), file.flags | O_CLOEXEC));
  return again && lseek(again.get(), file.offset, SEEK_SET) >= 0 && replace(file, again.get());
}

}  // namespace

std::vector<Descriptor> survey_descriptors(const std::vector<int>& own) {
  std::vector<int> numbers;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    numbers.push_back(std::stoi(entry.path().filename()));
  }
  std::vector<Descriptor> descriptors;
  for (const int number : numbers) {
    if (number <= STDERR_FILENO || std::ranges::find(own, number) != own.end()) continue;
    if (auto found = describe(number)) descriptors.push_back(std::move(*found));
  }
  return descriptors;
}

void release(const Descriptor& descriptor) {
  const bool may_return = descriptor.kind == Kind::file;
  replace_with_handle(descriptor, may_return ? link_to(descriptor.number) : "/dev/null");
}

void revive(Descriptor& descriptor) {
  if (descriptor.kind == Kind::input) descriptor.revived = replace(descriptor, STDIN_FILENO);
  if (descriptor.kind == Kind::output) descriptor.revived = replace(descriptor, STDOUT_FILENO);
  if (descriptor.kind == Kind::file) {
    descriptor.revived = is_unchanged(descriptor) && open_again(descriptor);
    if (!descriptor.revived) replace_with_handle(descriptor, "/dev/null");
  }
}

void recreate(Descriptor& descriptor) {
  const char* path = descriptor.path.c_str();
  const os::Fd file(open(path, descriptor.flags | O_CREAT | O_TRUNC | O_CLOEXEC, DEFFILEMODE));
  descriptor.revived = file && replace(descriptor, file.get());
}

std::string read_proc_file(const std::string& path) {
  const os::Fd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 1024> start{};
  const ssize_t size = read(file.get(), start.data(), start.size());
  return {start.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

}  // namespace sandcell::guest::r
