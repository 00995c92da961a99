#pragma once

#include <vector>

#include "runner/guest/r/api.hpp"

// The native half of runner/r/moving.R. A copy that lacks some of its threads cannot be trusted, so
// it hands the workspace to a fresh interpreter in the same process.
namespace sandcell::guest::r {

// Keeps the command that starts one.
void remember_command(std::vector<const char*> arguments);

// In the copy.
[[noreturn]] void move_out();

// At start-up. If a copy has left its workspace, loads it and answers `U`.
void move_in();

// For R code.
Sexp run_apart(Sexp function);  // In a fork. Says whether the function returned.
Sexp die_after(Sexp seconds);
Sexp holds_native_state(Sexp pointer);

}  // namespace sandcell::guest::r
