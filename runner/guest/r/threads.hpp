#pragma once

#include <string_view>

// A fork has only the thread that made it. A library that waits for another would hang in a copy.
namespace sandcell::guest::r {

// Ends the thread pools that start again by themselves. Says whether a fork would now miss no
// thread that matters.
bool quiesce_threads();

// In a copy that has woken: has libraries forget the harmless threads that it lacks.
void replace_threads();

// Whether the path of a loaded library contains `part`.
bool has_library(std::string_view part);

}  // namespace sandcell::guest::r
