#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runner/guest/r/api.hpp"

// The native half of runner/r/requests.R: what the worker asks of the server in the middle of a
// cell, and what it answers.
namespace sandcell::guest::r {

// Calls our R code with a raw vector, for another, where no interrupt can stop it. Nothing if the
// function raised an error.
std::optional<std::string> call_to_the_end(const char* function, std::string_view argument);

// These send the answer, whatever R does.
void serve_libraries(std::string_view lines);
void serve_peer(std::string_view request);

// Waits for the answer to an image or a question. An interrupt stays pending.
std::string await_answer();

// `py$x <- 1` leaves a copy of `py` in the workspace. This removes it, and runs no R code until
// R code has called watch_proxy.
void drop_copied_proxy();

// For R code. A question and its answer are raw vectors.
Sexp ask(Sexp question);
Sexp watch_proxy();

}  // namespace sandcell::guest::r
