#include "protocol/base64.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace sandcell::protocol {

void append_base64(std::string& out, std::string_view bytes) {
  static constexpr std::string_view alphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::size_t position = out.size();
  out.append((bytes.size() + 2) / 3 * 4, '=');
  while (!bytes.empty()) {
    const std::size_t count = std::min<std::size_t>(bytes.size(), 3);
    std::uint32_t group = 0;
    for (std::size_t i = 0; i < count; ++i) {
      group |= std::uint32_t{static_cast<unsigned char>(bytes[i])} << (16 - 8 * i);
    }
    for (std::size_t i = 0; i <= count; ++i)
      out[position++] = alphabet[(group >> (18 - 6 * i)) & 63];
    bytes.remove_prefix(count);
  }
}

}  // namespace sandcell::protocol
