#pragma once

#include <vector>

#include "runner/guest/r/api.hpp"
#include "runner/guest/r/descriptors.hpp"

// The native half of runner/r/waking.R: making a sound session of a copy.
namespace sandcell::guest::r {

// What the worker knew when it forked.
struct Snapshot {
  bool complete = true;  // No thread that matters was left behind.
  std::vector<Descriptor> descriptors;
};

// Answers `U`, or leaves that to a fresh interpreter, or exits.
void wake(Snapshot snapshot);

// For R code. Paths are raw vectors.
Sexp list_descriptors();  // For each: its fate, a colon, its path and a zero byte.
Sexp recreate_file(Sexp path);

}  // namespace sandcell::guest::r
