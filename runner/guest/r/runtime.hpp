#pragma once

#include <string_view>

#include "runner/guest/r/api.hpp"

// Our R code, from runner/r. It lives in an environment of its own whose parent is base, so it
// cannot be seen from the user's workspace, and nothing there can mask what it calls.
namespace sandcell::guest::r {

// Makes that environment and runs console.R in it. Throws on failure.
void load_runtime(const char* directory);

// Calls one of its functions. These and the make_ functions may leave by longjmp.
Sexp call_runtime(const char* function);
Sexp call_runtime(const char* function, Sexp argument);

Sexp make_string(std::string_view utf8);
Sexp make_raw(std::string_view bytes);

std::string_view bytes_of(Sexp raw);

}  // namespace sandcell::guest::r
