#pragma once

#include "runner/guest/r/api.hpp"

// R handles SIGINT itself: it sets a flag, and unwinds at the next safe point.
namespace sandcell::guest::r {

// Whether a SIGINT has come that R has not acted on yet.
bool interrupt_pending();

// Has R act on it now, which leaves by longjmp.
void raise_pending_interrupt();

// The same, for a SIGINT that is on its way. Unless it is awaited, it may stop the next cell.
void raise_interrupt();

// R stops unwinding at browser(), and at our own calls into R. This goes on to the top level.
void continue_unwinding();

// Whether an interrupt is pending or has unwound to the top level.
bool was_interrupted();

// The same, and forgets it.
bool take_interrupt();

// For R code: no handler took an interrupt, so it is about to end the cell.
Sexp note_interrupt();

}  // namespace sandcell::guest::r
