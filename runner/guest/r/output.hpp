#pragma once

#include <string_view>

// The console's text, on the pipe that C code and child processes write to as well.
namespace sandcell::guest::r {

void open_output();
void write_output(std::string_view text);
void flush_output();

}  // namespace sandcell::guest::r
