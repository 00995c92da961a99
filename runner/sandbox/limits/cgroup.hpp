#pragma once

#include <cstdint>
#include <filesystem>

#include "os/fd.hpp"
#include "runner/sandbox/limits/delegation.hpp"

namespace sandcell::runner {

// A cgroup of our own making. It is locked while in use, so that one left by a server that was
// killed can be told apart and removed.
class Cgroup {
 public:
  // Throws std::system_error.
  explicit Cgroup(const Delegation& parent);
  Cgroup(const Cgroup&) = delete;
  Cgroup& operator=(const Cgroup&) = delete;
  ~Cgroup();

  // Throws std::system_error.
  void impose(Limit limit, std::uint64_t value);

  // Whether, since the last call, the kernel has killed for memory or has refused a process.
  bool newly_hit(Limit limit);

  // A single-threaded process joins by writing 0 to this file.
  std::filesystem::path entrance() const;

 private:
  struct Counter {
    os::Fd file;
    std::uint64_t seen = 0;
  };
  Counter& counter(Limit limit) { return limit == Limit::memory ? kills_ : refusals_; }

  int version_;
  std::filesystem::path directory_;
  os::Fd lock_;
  Counter kills_;
  Counter refusals_;
};

}  // namespace sandcell::runner
