#pragma once

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "runner/output/outcome.hpp"

namespace sandcell::server {

// Results that came when their call had gone. They go first in the next one.
class Unclaimed {
 public:
  void keep(runner::Outcome outcome) {
    if (outcome.parts.empty()) return;
    if (outcomes_.size() == most_kept) {
      constexpr auto middle = static_cast<std::ptrdiff_t>(most_kept / 2);
      outcomes_.erase(outcomes_.begin() + middle);
      outcomes_[middle] = {{runner::Notice{"output cut: results that no call collected"}}};
    }
    outcomes_.push_back(std::move(outcome));
  }

  // An error if any of them was.
  runner::Outcome take() {
    runner::Outcome all;
    for (runner::Outcome& each : std::exchange(outcomes_, {})) {
      std::ranges::move(each.parts, std::back_inserter(all.parts));
      all.is_error = all.is_error || each.is_error;
    }
    return all;
  }

 private:
  static constexpr std::size_t most_kept = 8;

  std::vector<runner::Outcome> outcomes_;
};

}  // namespace sandcell::server
