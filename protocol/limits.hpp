#pragma once

#include <cstddef>

namespace sandcell::protocol {

inline constexpr std::size_t max_message_bytes = std::size_t{16} << 20;
inline constexpr std::size_t max_nesting = 128;
inline constexpr std::size_t max_batch_size = 1024;

// A parsed value takes up to 30 times the room of its text, so bytes alone are a poor bound.
inline constexpr std::size_t max_values = 250'000;

}  // namespace sandcell::protocol
