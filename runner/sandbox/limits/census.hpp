#pragma once

#include <sys/types.h>

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

// Who lives in a sandbox, from /proc. This takes time: keep it off the event loop.
namespace sandcell::runner {

struct FileId {
  dev_t device = 0;
  ino_t inode = 0;
  auto operator<=>(const FileId&) const = default;
};

// The files that each job was started with, by which its processes are known.
using JobStreams = std::map<std::uint32_t, std::set<FileId>>;

constexpr std::uint32_t no_job = 0;

struct Resident {
  pid_t pid = 0;
  pid_t parent = 0;
  pid_t group = 0;
  std::uint32_t job = no_job;
  std::uint64_t threads = 0;
  std::uint64_t memory = 0;  // In bytes. Pages that others share count in full.
  bool dying = false;
  bool blocked = false;  // In the kernel, as between vfork and the child's exec.
};

struct GuestId {
  pid_t pid = 0;
  pid_t parent = 0;
};

std::optional<Resident> look_at(pid_t pid);

// Once the guest has ended, its number may be a stranger's. So ask after using the number.
bool is_alive(GuestId guest);

// Parents first, without the guest. Empty once the guest is gone.
std::vector<Resident> take_census(GuestId guest);

// A process belongs to the job of its parent, of its standard streams, or of its process group.
void assign_jobs(std::vector<Resident>& residents, const JobStreams& jobs);

}  // namespace sandcell::runner
