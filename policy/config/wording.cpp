#include "policy/config/wording.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace sandcell::policy {
namespace {

constexpr std::size_t max_quoted_bytes = 80;

// Insertions, deletions, substitutions and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> previous = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> earlier = previous;
    previous = row;
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t substitution = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, substitution});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], earlier[j - 2] + 1);
      }
    }
  }
  return row.back();
}

bool is_part_of(std::string_view part, std::string_view whole) {
  return part.size() >= 3 && whole.find(part) != std::string_view::npos;
}

}  // namespace

std::string escaped(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string result = "\"";
  for (const char byte : text) {
    const auto code = static_cast<unsigned char>(byte);
    if (byte == '"' || byte == '\\') {
      result += {'\\', byte};
    } else if (byte == '\n') {
      result += "\\n";
    } else if (code < 0x20 || code == 0x7F) {
      result.append("\\u00") += {digits[code / 16], digits[code % 16]};
    } else {
      result += byte;
    }
  }
  return result + '"';
}

std::string in_quotes(std::string_view text) {
  if (text.size() <= max_quoted_bytes) return escaped(text);
  std::size_t end = max_quoted_bytes;
  while (end > 0 && (text[end] & 0xC0) == 0x80) --end;  // Not within a character.
  return escaped(std::string(text.substr(0, end)) + "...");
}

std::string one_of(const std::vector<std::string>& choices) {
  std::string result;
  for (const std::string& choice : choices) {
    if (!result.empty()) result += &choice == &choices.back() ? " or " : ", ";
    result += choice;
  }
  return result;
}

std::optional<std::string> nearest(std::string_view typed,
                                   const std::vector<std::string>& candidates) {
  const std::string word = lower_case(typed.substr(0, max_quoted_bytes));
  std::optional<std::string> best;
  std::size_t least = std::string::npos;
  for (const std::string& candidate : candidates) {
    const std::size_t distance = edit_distance(word, candidate);
    const bool close = distance <= std::max(word.size(), candidate.size()) / 3 ||
                       is_part_of(word, candidate) || is_part_of(candidate, word);
    if (close && distance < least) {
      best = candidate;
      least = distance;
    }
  }
  return best;
}

std::string did_you_mean(const std::string& suggestion) {
  return " Did you mean " + in_quotes(suggestion) + "?";
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& byte : result)
    byte = static_cast<char>(std::tolower(static_cast<unsigned char>(byte)));
  return result;
}

std::string upper_case(std::string_view text) {
  std::string result(text);
  for (char& byte : result)
    byte = static_cast<char>(std::toupper(static_cast<unsigned char>(byte)));
  return result;
}

}  // namespace sandcell::policy
