#pragma once

#include <sys/types.h>

#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "os/loop/watch.hpp"
#include "runner/call/call.hpp"

namespace sandcell::runner {

// Holds a call that was begun ahead of time, for a minute at most.
class Spare {
 public:
  void keep(std::shared_ptr<Call> call);
  void drop();
  bool empty() const { return !call_; }

  // Gives the call up, if its sandbox is what `policy` would start now. Otherwise drops it.
  std::shared_ptr<Call> take(const policy::Policy& policy);

 private:
  // A mount is of a file, not of its name, so a rule is stale once the file has been replaced.
  using Mounted = std::tuple<std::string, policy::Access, dev_t, ino_t>;
  using Linked = std::pair<std::string, std::string>;
  using Fingerprint = std::tuple<std::vector<Mounted>, std::vector<Linked>, policy::Network>;

  static Fingerprint fingerprint(const policy::Policy& policy);

  std::shared_ptr<Call> call_;
  Fingerprint started_with_;
  os::Timer expiry_;
};

}  // namespace sandcell::runner
