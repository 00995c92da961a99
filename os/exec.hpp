#pragma once

#include <string>
#include <vector>

#include "os/fd.hpp"

// Preparations for starting a program.
namespace sandcell::os {

// The null-terminated array that exec takes. It points into `strings`.
std::vector<char*> c_strings(const std::vector<std::string>& strings);

// A copy numbered `lowest` or more, which filling the numbers below cannot overwrite.
Fd duplicate_from(int lowest, int fd);

}  // namespace sandcell::os
