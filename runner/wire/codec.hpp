#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "runner/wire/messages.hpp"

namespace sandcell::wire {

struct Malformed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string encode(const Message& message);

// Throws Malformed unless `bytes` is exactly what encode() makes of some message.
Message decode(std::string_view bytes);

}  // namespace sandcell::wire
