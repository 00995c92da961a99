#pragma once

// Puts the server where R's read-eval-print loop expects a terminal.
namespace sandcell::guest::r {

// Installs the hooks. Comes before R reads the user's profile, which may print.
void attach_console();

// Runs cells until the process ends.
void run_console();

}  // namespace sandcell::guest::r
