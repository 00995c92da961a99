#include "recording/export/text.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace sandcell::recording {
namespace {

// The first character and its length in bytes.
std::pair<char32_t, std::size_t> first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0xc0) return {lead, 1};
  const std::size_t length = 2U + (lead >= 0xe0 ? 1U : 0U) + (lead >= 0xf0 ? 1U : 0U);
  char32_t code = lead & (0x7fU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    code = (code << 6U) | (static_cast<unsigned char>(byte) & 0x3fU);
  }
  return {code, std::min(length, text.size())};
}

bool is_control(char32_t code) {
  return (code < 0x20 && code != '\n' && code != '\t') || (0x7f <= code && code <= 0x9f) ||
         (0x2028 <= code && code <= 0x202e) || (0x2066 <= code && code <= 0x2069);
}

}  // namespace

std::string visible(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string result;
  while (!text.empty()) {
    const auto [code, length] = first_character(text);
    if (is_control(code)) {
      result += "\\u";
      for (const unsigned shift : {12U, 8U, 4U, 0U}) result += digits[(code >> shift) % 16];
    } else {
      result += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return result;
}

std::string literal(std::string_view text) {
  constexpr std::string_view markup = "\n\\`*_{}[]<>&$~^|@";
  const std::string shown = visible(text);
  const auto in_word = [&](std::size_t at) {
    return at < shown.size() && std::isalnum(static_cast<unsigned char>(shown[at])) != 0;
  };
  std::string result;
  for (std::size_t at = 0; at < shown.size(); ++at) {
    const char letter = shown[at];
    const bool harmless = markup.find(letter) == std::string_view::npos ||
                          (letter == '_' && in_word(at - 1) && in_word(at + 1));
    // A backslash would not do: knitr and Quarto look for code before they read Markdown.
    result += harmless ? std::string(1, letter) : "&#" + std::to_string(int{letter}) + ";";
  }
  return result;
}

std::string fenced(std::string_view info, std::string_view text) {
  std::string body = visible(replaced(text, "\r\n", "\n"));
  if (!body.ends_with('\n')) body += '\n';
  std::size_t longest = 2;
  std::size_t run = 0;
  for (const char letter : body) {
    run = letter == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  const std::string fence(longest + 1, '`');
  return fence + std::string(info) + "\n" + body + fence + "\n";
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size()) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

}  // namespace sandcell::recording
