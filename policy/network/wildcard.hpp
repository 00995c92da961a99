#pragma once

#include <bitset>
#include <map>
#include <string_view>

namespace sandcell::policy {

// Text in which `*` stands for any run of characters and `?` for any one. All positions in the
// pattern advance together, so a match takes one step a character and never backtracks.
class Wildcard {
 public:
  static constexpr std::size_t longest = 255;

  // Throws std::out_of_range if the pattern is too long.
  explicit Wildcard(std::string_view pattern);

  bool matches(std::string_view text) const;

 private:
  using Positions = std::bitset<longest + 1>;  // Bit N: after N characters other than `*`.

  std::map<char, Positions> reached_by_;
  Positions reached_by_any_;
  Positions at_a_star_;
  std::size_t end_ = 0;
};

}  // namespace sandcell::policy
