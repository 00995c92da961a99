#include "policy/network/url_path.hpp"

#include <algorithm>
#include <vector>

#include "policy/network/wildcard.hpp"
#include "policy/percent_encoding.hpp"

namespace sandcell::policy {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr int most_decodings = 3;

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    parts.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

bool is_control(unsigned char byte) { return byte < ' ' || byte == 0x7f; }

bool is_unreserved(unsigned char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
         (byte >= '0' && byte <= '9') || byte == '-' || byte == '.' || byte == '_' || byte == '~';
}

// Unreserved characters are bare, bytes beyond ASCII are escaped, and escapes are in upper case.
std::optional<std::string> respelled(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto escaped = leading_escape(text);
    if (!escaped && (text.front() == '%' || text.front() == '\\')) return std::nullopt;
    const unsigned char byte = escaped.value_or(static_cast<unsigned char>(text.front()));
    if (is_unreserved(byte) || (!escaped && byte < 0x80)) {
      result += static_cast<char>(byte);
    } else {
      result += percent_escape(byte);
    }
    text.remove_prefix(escaped ? 3 : 1);
  }
  return result;
}

// Lax UTF-8 decoders read such a sequence as ASCII: C0 AE as a dot.
bool starts_overlong(unsigned char lead, unsigned char next) {
  return next >= 0x80 && ((next < 0xc0 && (lead == 0xc0 || lead == 0xc1)) ||
                          (next < 0xa0 && lead == 0xe0) || (next < 0x90 && lead == 0xf0));
}

// Whether a decoded segment is more than a name to a server that splits it again, drops its
// parameters or trims it.
bool could_steer(std::string_view segment) {
  if (std::ranges::any_of(segment, is_control) ||
      std::ranges::adjacent_find(segment, starts_overlong) != segment.end()) {
    return true;
  }
  bool has_name = false;
  for (const std::string_view piece : split(segment, "/\\")) {
    const std::string_view name = piece.substr(0, piece.find_first_of(";?#"));
    if (name.find_first_not_of(". ") != npos) {
      has_name = true;
    } else if (name.find('.') != npos) {
      return true;
    }
  }
  return !has_name;
}

// Each server in a chain may decode it once more.
bool is_ambiguous(std::string segment) {
  for (int round = 0; round <= most_decodings; ++round) {
    if (could_steer(segment)) return true;
    std::string next = percent_decoded(segment);
    if (next == segment) return false;
    segment = std::move(next);
  }
  return true;
}

std::optional<std::string> without_dot_segments(std::string_view path) {
  std::string result;
  bool is_directory = false;
  for (const std::string_view segment : split(path, "/")) {
    is_directory = segment.empty() || segment == "." || segment == "..";
    if (segment == ".." && !result.empty()) result.erase(result.rfind('/'));
    if (is_directory) continue;
    if (is_ambiguous(std::string(segment))) return std::nullopt;
    result.append("/").append(segment);
  }
  return is_directory ? result + "/" : result;
}

std::string without_parameters(std::string_view path) {
  std::string result;
  for (const std::string_view segment : split(path, "/")) {
    result.append(segment.substr(0, segment.find(';'))).append("/");
  }
  result.pop_back();
  return result;
}

}  // namespace

std::optional<std::string> normalise_target(std::string_view target) {
  if (!target.starts_with('/') || target.find_first_of(" #") != npos ||
      std::ranges::any_of(target, is_control)) {
    return std::nullopt;
  }
  const std::string_view path = target.substr(0, target.find('?'));
  const auto spelled = respelled(path);
  auto result = spelled ? without_dot_segments(*spelled) : std::nullopt;
  if (result) result->append(target.substr(path.size()));
  return result;
}

// To a servlet container /secret;.csv is /secret, so both readings have to match.
bool path_matches(std::string_view pattern, std::string_view path) {
  return Wildcard(pattern).matches(path) &&
         (path.find(';') == npos ||
          Wildcard(without_parameters(pattern)).matches(without_parameters(path)));
}

}  // namespace sandcell::policy
