#pragma once

#include <span>

// The cell's stdin, as readline(), scan(), menu() and browser() see it.
namespace sandcell::guest::r {

// Shows the prompt and reads a line, or as much of it as fits. False at the end of input.
// An interrupt leaves by longjmp.
bool read_input(const char* prompt, std::span<char> buffer);

// menu() and its like ask again for ever at the end of input. This raises an R error to stop them.
void count_end_of_input();

// Starts that count again for a new cell.
void reset_input();

}  // namespace sandcell::guest::r
