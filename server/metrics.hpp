#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>

namespace sandcell::server {

// What this process has done, over all tenants. Holds no text that a client chose.
struct Metrics {
  struct Calls {
    std::uint64_t count = 0;
    double seconds = 0;
  };

  std::size_t live_sessions = 0;
  std::uint64_t sessions_started = 0;
  std::uint64_t sessions_refused = 0;
  std::uint64_t sessions_expired = 0;
  std::size_t calls_in_flight = 0;
  std::map<std::pair<std::string, std::string>, Calls> calls;  // By tool and outcome.
};

inline Metrics& metrics() {
  static Metrics all;
  return all;
}

}  // namespace sandcell::server
