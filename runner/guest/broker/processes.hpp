#pragma once

#include <sys/types.h>

#include <filesystem>
#include <vector>

// In some containers a sandbox has to keep the container's /proc, whose numbers are not its own.
namespace sandcell::guest {

// Every process but the guest, as /proc numbers them.
std::vector<pid_t> sandbox_processes();

struct Thread {
  pid_t process;                    // As system calls number it.
  std::filesystem::path directory;  // In /proc.
};

// `id` is as system calls number it. Throws std::system_error if the thread has ended.
Thread find_thread(pid_t id);

}  // namespace sandcell::guest
