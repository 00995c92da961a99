#include "runner/guest/r/output.hpp"

#include <cstdio>

namespace sandcell::guest::r {

// Unbuffered, as at a terminal. R does not say when a cat() is over, so anything held back could be
// overtaken by a child process, stay unseen during a long computation, or be lost in a crash.
void open_output() { std::setvbuf(stdout, nullptr, _IONBF, 0); }

void write_output(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

void flush_output() { std::fflush(stdout); }

}  // namespace sandcell::guest::r
