#include "policy/percent_encoding.hpp"

#include <charconv>

namespace sandcell::policy {

std::string percent_escape(unsigned char byte) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  return {'%', digits[byte / 16], digits[byte % 16]};
}

std::optional<unsigned char> leading_escape(std::string_view text) {
  if (text.size() < 3 || text.front() != '%') return std::nullopt;
  unsigned char byte = 0;
  const char* const end = text.data() + 3;
  if (std::from_chars(text.data() + 1, end, byte, 16).ptr != end) return std::nullopt;
  return byte;
}

std::string percent_decoded(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto byte = leading_escape(text);
    result += byte ? static_cast<char>(*byte) : text.front();
    text.remove_prefix(byte ? 3 : 1);
  }
  return result;
}

bool has_stray_percent(std::string_view text) {
  for (; !text.empty(); text.remove_prefix(1)) {
    if (text.front() == '%' && !leading_escape(text)) return true;
  }
  return false;
}

}  // namespace sandcell::policy
