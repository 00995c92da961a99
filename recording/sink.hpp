#pragma once

#include <span>

#include "recording/entry.hpp"

namespace sandcell::recording {

// Where one session's entries go. The header is the sink's own business.
class Sink {
 public:
  virtual ~Sink() = default;

  // Called on the path of a reply, so it must not wait. It deals with its own failures.
  virtual void append(std::span<const Entry> entries) = 0;
};

}  // namespace sandcell::recording
