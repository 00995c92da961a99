#include "policy/network/wildcard.hpp"

namespace sandcell::policy {

Wildcard::Wildcard(std::string_view pattern) {
  for (const char symbol : pattern) {
    if (symbol == '*') {
      at_a_star_.set(end_);
    } else if (symbol == '?') {
      reached_by_any_.set(++end_);
    } else {
      reached_by_[symbol].set(++end_);
    }
  }
}

bool Wildcard::matches(std::string_view text) const {
  Positions live = 1;
  for (const char symbol : text) {
    Positions reachable = reached_by_any_;
    if (const auto found = reached_by_.find(symbol); found != reached_by_.end()) {
      reachable |= found->second;
    }
    live = ((live << 1) & reachable) | (live & at_a_star_);
    if (live.none()) return false;
  }
  return live.test(end_);
}

}  // namespace sandcell::policy
