#include "runner/sandbox/limits/census.hpp"

#include <sys/stat.h>

#include <csignal>

#include "os/process_tree.hpp"
#include "runner/sandbox/limits/kernel_text.hpp"

namespace sandcell::runner {
namespace {

// A process whose first thread has ended shows its memory only under the others.
std::string status_of(pid_t pid) {
  std::string status = kernel_text("/proc/" + std::to_string(pid) + "/status");
  if (!value_of(status, "State:").starts_with('Z')) return status;
  const auto threads = os::threads_of(pid);
  if (threads.size() < 2) return status;
  return kernel_text("/proc/" + std::to_string(threads.back()) + "/status");
}

std::uint32_t job_by_streams(pid_t pid, const JobStreams& jobs) {
  const std::string descriptors = "/proc/" + std::to_string(pid) + "/fd/";
  for (const char* number : {"0", "1", "2"}) {
    struct stat file{};
    if (stat((descriptors + number).c_str(), &file) < 0) continue;
    for (const auto& [job, streams] : jobs) {
      if (streams.contains({file.st_dev, file.st_ino})) return job;
    }
  }
  return no_job;
}

}  // namespace

std::optional<Resident> look_at(pid_t pid) {
  const std::string status = status_of(pid);
  if (status.empty()) return std::nullopt;
  const auto number = [&](std::string_view key) { return leading_number(value_of(status, key)); };
  const auto state = value_of(status, "State:");
  const auto pending = leading_number(value_of(status, "ShdPnd:"), 16);
  return Resident{.pid = pid,
                  .parent = static_cast<pid_t>(number("PPid:")),
                  .group = static_cast<pid_t>(number("NSpgid:")),
                  .threads = number("Threads:"),
                  .memory = (number("RssAnon:") + number("RssShmem:") + number("VmSwap:")) * 1024,
                  .dying = state.starts_with('Z') || (pending & (1U << (SIGKILL - 1))) != 0,
                  .blocked = state.starts_with('D')};
}

bool is_alive(GuestId guest) {
  const auto found = look_at(guest.pid);
  return found && found->parent == guest.parent;
}

std::vector<Resident> take_census(GuestId guest) {
  std::vector<Resident> residents;
  if (guest.pid == 0) return residents;
  for (const pid_t pid : os::descendants_of(guest.pid)) {
    if (const auto resident = look_at(pid)) residents.push_back(*resident);
  }
  if (!is_alive(guest)) residents.clear();
  return residents;
}

void assign_jobs(std::vector<Resident>& residents, const JobStreams& jobs) {
  std::map<pid_t, std::uint32_t> by_pid;
  std::map<pid_t, std::uint32_t> by_group;
  for (Resident& resident : residents) {
    resident.job = by_pid[resident.parent];
    if (resident.job == no_job) resident.job = job_by_streams(resident.pid, jobs);
    if (resident.job == no_job) resident.job = by_group[resident.group];
    by_pid[resident.pid] = by_group[resident.group] = resident.job;
  }
}

}  // namespace sandcell::runner
