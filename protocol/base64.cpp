#include "protocol/base64.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>

namespace sandcell::protocol {
namespace {

constexpr std::string_view alphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

constexpr auto digit_values = [] {
  std::array<std::int8_t, 256> values{};
  values.fill(-1);
  for (std::int8_t value = 0; const unsigned char digit : alphabet) values.at(digit) = value++;
  return values;
}();

}  // namespace

void append_base64(std::string& out, std::string_view bytes) {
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

std::string decode_base64(std::string_view text) {
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3);
  std::uint32_t bits = 0;
  unsigned count = 0;
  for (const unsigned char digit : text.substr(0, text.find_last_not_of('=') + 1)) {
    if (digit_values.at(digit) < 0) throw std::invalid_argument("not base64");
    bits = bits << 6U | static_cast<std::uint8_t>(digit_values.at(digit));
    count += 6;
    if (count >= 8) bytes += static_cast<char>(bits >> (count -= 8));
  }
  return bytes;
}

}  // namespace sandcell::protocol
