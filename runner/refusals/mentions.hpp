#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "policy/network/host.hpp"
#include "runner/refusals/symptoms.hpp"

// Guesses at what a message or a cell's code is about. No guess is believed until it is checked.
namespace sandcell::runner {

// What may be the paths in a complaint, the likeliest first.
std::vector<std::string> paths_in(const Complaint& complaint);

// The short strings in R or Python code, the last one first.
std::vector<std::string> literals_in(std::string_view code);

// The distinct hosts in a message or in code, less the sandbox's own loopback.
std::vector<policy::Host> hosts_in(std::string_view text);

}  // namespace sandcell::runner
