#pragma once

#include "runner/guest/r/api.hpp"

// The native half of runner/r/plots.R. It tells whether one of our devices has been drawn on
// without running any R code, so a cell that does not plot pays nothing.
namespace sandcell::guest::r {

// Sends the pages that a new page or dev.off() has ended.
void show_finished_plots();

// Sends those, and the pages that are still open and have changed.
void show_open_plots();

// For R code. `number` is as in dev.cur().
Sexp watch_device(Sexp number);  // Takes its present state as seen.
Sexp forget_device(Sexp number);
Sexp device_changed(Sexp number);
Sexp send_image(Sexp png);

}  // namespace sandcell::guest::r
