#pragma once

#include <optional>
#include <string>

#include "recording/entry.hpp"

namespace sandcell::recording {

Time now();

// As "2025-03-01T14:05:09.250Z".
std::string format_time(Time time);
std::optional<Time> parse_time(const std::string& text);

}  // namespace sandcell::recording
