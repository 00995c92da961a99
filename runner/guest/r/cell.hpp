#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace sandcell::guest::r {

// One cell's code, on its way into R's read-eval-print loop.
//
// It is typed line by line, just as a person would. But R's line buffer is small, and R parses an
// unfinished expression again after each line. So a large cell is parsed here instead, and what is
// typed is the name of a promise for each expression in turn, which adds no frame to the stack.
class Cell {
 public:
  Cell() = default;
  explicit Cell(std::string_view frame_payload);

  // Checks all of the code before any of it runs. Prints a syntax error and returns false.
  bool parse();

  // Puts the next line in R's buffer, or returns false if there is none.
  bool type_next_line(std::span<char> buffer);

 private:
  bool small_enough_to_type() const;

  std::string code_;
  std::size_t typed_ = 0;
  int promises_left_ = 0;
};

}  // namespace sandcell::guest::r
