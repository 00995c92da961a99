// Bounds the work for each character, and the stack. It must precede <regex>.
#define _GLIBCXX_REGEX_STATE_LIMIT \
  2000  // NOLINT(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming)

#include "server/tools/per_call/schema/pattern.hpp"

#include <bit>
#include <cctype>
#include <regex>
#include <stdexcept>
#include <string_view>

namespace sandcell::server::schema {
namespace {

constexpr std::size_t max_pattern_bytes = 512;

// __polynomial selects libstdc++'s breadth-first matcher instead of its backtracking one.
constexpr auto syntax =
    std::regex::ECMAScript | std::regex::nosubs | std::regex_constants::__polynomial;

std::wstring code_points(const std::string& text) {
  std::wstring points;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    const int ones = std::countl_one(byte);
    const unsigned bits = byte & (0x7FU >> static_cast<unsigned>(ones));
    if (ones == 1 && !points.empty()) {
      points.back() = static_cast<wchar_t>(static_cast<unsigned>(points.back()) << 6U | bits);
    } else {
      points.push_back(static_cast<wchar_t>(bits));
    }
  }
  return points;
}

// A lookahead would be tried afresh at each position, and an unknown escape taken for its letter.
void refuse_unsupported_syntax(std::string_view rest) {
  constexpr std::string_view known_escapes = "bBdDsSwWfnrtvux";
  for (; rest.size() > 1; rest.remove_prefix(rest.front() == '\\' ? 2 : 1)) {
    if (rest.starts_with("(?") && !rest.starts_with("(?:")) {
      throw std::invalid_argument("may have no (? group but (?:");
    }
    if (rest[0] == '\\' && std::isalnum(static_cast<unsigned char>(rest[1])) != 0 &&
        known_escapes.find(rest[1]) == std::string_view::npos) {
      throw std::invalid_argument("may not use " + std::string(rest.substr(0, 2)));
    }
  }
}

}  // namespace

struct Pattern::Automaton {
  std::wregex regex;
};

Pattern::Pattern(std::string source) : source_(std::move(source)) {
  if (source_.size() > max_pattern_bytes) throw std::invalid_argument("is over 512 bytes long");
  refuse_unsupported_syntax(source_);
  const std::wstring points = code_points(source_);
  try {
    // Alone first, or the group below would balance "a)(b".
    Automaton automaton{std::wregex(points, syntax)};
    // The prefix makes one pass of the search, which would otherwise restart at each position.
    automaton.regex.assign(L"[\\s\\S]*(?:" + points + L")", syntax);
    automaton_ = std::make_shared<const Automaton>(std::move(automaton));
  } catch (const std::regex_error& error) {
    throw std::invalid_argument(error.code() == std::regex_constants::error_space
                                    ? "repeats too much. Use maxLength for a length"
                                    : "is not a regular expression");
  }
}

bool Pattern::is_found_in(const std::string& text) const {
  const std::wstring points = code_points(text);
  return std::regex_search(points, automaton_->regex, std::regex_constants::match_continuous);
}

}  // namespace sandcell::server::schema
