#include "policy/printable.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <utility>

namespace sandcell::policy {
namespace {

// Controls, invisible and directional marks, surrogates, tags and all that lies beyond them.
constexpr std::array<std::pair<char32_t, char32_t>, 8> unsafe{{{0, 0x1f},
                                                               {0x7f, 0x9f},
                                                               {0x61c, 0x61c},
                                                               {0x200b, 0x200f},
                                                               {0x2028, 0x202e},
                                                               {0x2060, 0x206f},
                                                               {0xd800, 0xdfff},
                                                               {0xe0000, 0x1fffff}}};

// The length of the first character, or 0 if its first byte must be escaped.
std::size_t safe_length(std::string_view text) {
  constexpr std::array<char32_t, 5> smallest{0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text.front());
  const auto ones = static_cast<std::size_t>(std::countl_one(lead));
  if (ones == 1 || ones > 4 || ones > text.size() || lead == '\\') return 0;
  char32_t code = lead & (0x7fU >> ones);
  for (std::size_t index = 1; index < ones; ++index) {
    const auto byte = static_cast<unsigned char>(text[index]);
    if (std::countl_one(byte) != 1) return 0;
    code = (code << 6U) | (byte & 0x3fU);
  }
  const auto holds = [&](const auto& range) { return range.first <= code && code <= range.second; };
  if (code < smallest.at(ones) || std::ranges::any_of(unsafe, holds)) return 0;
  return std::max<std::size_t>(ones, 1);
}

}  // namespace

std::string printable(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string result;
  while (!text.empty()) {
    const std::size_t length = safe_length(text);
    const auto byte = static_cast<unsigned char>(text.front());
    if (length == 0) result += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
    result += text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("/._-=+:,@").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? R"('"'"')" : std::string(1, letter);
  return word + "'";
}

}  // namespace sandcell::policy
