#pragma once

namespace sandcell::guest {

// Runs `sandcell-guest r R_EXECUTABLE RUNTIME/r [R options]`, given the whole of argv.
// Returns only when R cannot start, having said why.
int run_r_worker(int argc, char** argv);

}  // namespace sandcell::guest
