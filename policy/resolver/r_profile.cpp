#include <algorithm>
#include <cctype>
#include <optional>

#include "policy/config/wording.hpp"
#include "policy/resolver/sources.hpp"

namespace sandcell::policy {
namespace {

bool is_in_name(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '.' || c == '_';
}

// A comment, a string with its quotes, a name, or one other character.
std::string_view next_token(std::string_view code) {
  const char first = code.front();
  if (first == '#') return code.substr(0, code.find('\n'));
  std::size_t end = 1;
  if (first == '"' || first == '\'') {
    while (end < code.size() && code[end] != first) end += code[end] == '\\' ? 2 : 1;
    return code.substr(0, end + 1);
  }
  while (is_in_name(first) && end < code.size() && is_in_name(code[end])) ++end;
  return code.substr(0, end);
}

// `r` is what R's own examples call the vector.
bool introduces_repositories(const std::string& word) {
  return word == "r" || word == "cran" || word == "repo" || word.ends_with("repos");
}

bool is_whole_url(const std::string& text) {
  return (text.starts_with("https://") || text.starts_with("http://") ||
          text.starts_with("file:///")) &&
         text.find("%s") == std::string::npos && text.find_first_of(" \n{") == std::string::npos;
}

}  // namespace

std::vector<std::string> repositories_in_profile(std::string_view code) {
  std::vector<std::string> urls;
  int depth = 0;
  std::optional<int> within;  // The depth of the argument or statement that sets repositories.
  while (!code.empty()) {
    const std::string_view token = next_token(code);
    code.remove_prefix(token.size());
    if (token == "(" || token == "[") ++depth;
    if (token == ")" || token == "]") --depth;
    const bool separator = token == "," || token == ";" || token == "\n";
    if (within && (depth < *within || (depth == *within && separator))) within.reset();
    const bool quoted = token.size() > 1 && (token.front() == '"' || token.front() == '\'');
    const std::string text(quoted ? token.substr(1, token.size() - 2) : token);
    if (is_whole_url(text)) {
      if (within && std::ranges::find(urls, text) == urls.end()) urls.push_back(text);
    } else if (!within && introduces_repositories(lower_case(text))) {
      within = depth;
    }
  }
  return urls;
}

}  // namespace sandcell::policy
