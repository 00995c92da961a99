#include "runner/sandbox/limits/memory_use.hpp"

#include <linux/kcmp.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>

#include "runner/sandbox/limits/kernel_text.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;

fs::path proc(pid_t pid) { return "/proc/" + std::to_string(pid); }

std::uint64_t bytes_of(std::string_view text, std::string_view key) {
  return leading_number(value_of(text, key)) * 1024;
}

// The size of the process's memfd files that are not yet among `counted`.
std::uint64_t memory_files(pid_t pid, std::set<FileId>& counted) {
  std::uint64_t bytes = 0;
  std::error_code error;
  for (fs::directory_iterator entry(proc(pid) / "fd", error); entry != fs::directory_iterator();
       entry.increment(error)) {
    if (!fs::read_symlink(*entry, error).native().starts_with("/memfd:")) continue;
    struct stat file{};
    if (stat(entry->path().c_str(), &file) == 0 &&
        counted.insert({file.st_dev, file.st_ino}).second) {
      bytes += static_cast<std::uint64_t>(file.st_blocks) * 512;
    }
  }
  return bytes;
}

// The process's share of mapped files that were counted by their size. In smaps, a mapping's
// figures follow the line "range permissions offset major:minor inode path".
std::uint64_t counted_twice(pid_t pid, const SharedMemory& shared, const std::set<FileId>& files) {
  const std::string text = kernel_text(proc(pid) / "smaps");
  std::uint64_t bytes = 0;
  bool counted = false;
  for (const std::string_view line : split(text, '\n')) {
    if (line.find(':') < line.find(' ')) {
      if (counted) bytes += bytes_of(line, "Pss:");
    } else if (const auto fields = split(line, ' '); fields.size() >= 5) {
      const auto minor = fields[3].substr(fields[3].find(':') + 1);
      const dev_t device = makedev(leading_number(fields[3], 16), leading_number(minor, 16));
      counted = shared.holds(device) || files.contains({device, leading_number(fields[4])});
    }
  }
  return bytes;
}

// Between vfork and exec, a child shows all of its parent's pages as its own.
bool borrows_memory(const Resident& child, const std::vector<Resident>& residents) {
  const auto parent = std::ranges::find(residents, child.parent, &Resident::pid);
  if (parent == residents.end()) return false;
  const long order = syscall(SYS_kcmp, child.pid, child.parent, KCMP_VM, 0, 0);
  return order < 0 ? parent->blocked && parent->memory == child.memory : order == 0;
}

std::uint64_t fair_share(const Resident& resident, const SharedMemory& shared,
                         const std::set<FileId>& files) {
  const std::string text = kernel_text(proc(resident.pid) / "smaps_rollup");
  if (value_of(text, "Pss_Anon:").empty()) {  // It has ended, or it hides its page tables.
    const auto again = look_at(resident.pid);
    return again ? again->memory : 0;
  }
  std::uint64_t mapped = bytes_of(text, "Pss_Shmem:");
  if (mapped != 0) mapped -= std::min(mapped, counted_twice(resident.pid, shared, files));
  return bytes_of(text, "Pss_Anon:") + bytes_of(text, "SwapPss:") + mapped;
}

}  // namespace

std::uint64_t measure_memory(std::vector<Resident>& residents, const SharedMemory& shared,
                             std::uint64_t limit) {
  std::set<FileId> files;
  std::vector<std::uint64_t> in_files;
  const std::uint64_t ownerless = shared.bytes();
  std::uint64_t rough = ownerless;
  for (const Resident& resident : residents) {
    rough += in_files.emplace_back(memory_files(resident.pid, files)) + resident.memory;
  }
  if (rough <= limit) return rough;

  const std::vector<Resident> listed = residents;
  std::uint64_t total = ownerless;
  for (std::size_t index = 0; index < listed.size(); ++index) {
    const Resident& resident = listed[index];
    const auto share = borrows_memory(resident, listed) ? 0 : fair_share(resident, shared, files);
    total += residents[index].memory = share + in_files[index];
  }
  return total;
}

}  // namespace sandcell::runner
