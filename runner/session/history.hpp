#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sandcell::runner {

// The cells that a worker's state comes from, as far as a notice names them. A small value: each
// checkpoint keeps the one of its moment.
class History {
 public:
  // A cell has run in this worker, or has reached into it from the other one.
  void add(int number, std::string_view code);

  std::uint64_t size() const { return size_; }

  // The newest cell's number, or -1: the start-up code is cell 0.
  int last() const { return recent_.empty() ? -1 : recent_.back().number; }

  // Differs from last() if the start-up code has run again since.
  int highest() const { return highest_; }

  // "its state after cell 3 `x = 1`", or "its start".
  std::string describe() const;

  // Names the cells that `earlier` lacks.
  std::string describe_since(const History& earlier) const;

 private:
  struct Step {
    int number = 0;
    std::string label;
  };

  std::vector<Step> recent_;
  std::uint64_t size_ = 0;
  int highest_ = -1;
};

}  // namespace sandcell::runner
