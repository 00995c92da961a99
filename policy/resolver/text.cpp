#include "policy/resolver/text.hpp"

#include <algorithm>

namespace sandcell::policy {

std::vector<std::string> split_at(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (end > 0) parts.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

std::string joined(const std::vector<std::string>& parts, char separator) {
  std::string text;
  for (const std::string& part : parts) text.append(text.empty() ? 0 : 1, separator).append(part);
  return text;
}

std::string trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return "";
  return std::string(text.substr(first, text.find_last_not_of(blanks) - first + 1));
}

std::vector<UrlInText> urls_in(std::string_view text) {
  std::vector<UrlInText> urls;
  for (std::size_t at = text.find("://"); at != std::string_view::npos; at = text.find("://")) {
    text.remove_prefix(at + 3);
    std::string_view authority = text.substr(0, text.find_first_of("/ \t\r\n\""));
    UrlInText& url = urls.emplace_back();
    if (const std::size_t sign = authority.rfind('@'); sign != std::string_view::npos) {
      url.user = authority.substr(0, sign);
      authority.remove_prefix(sign + 1);
    }
    url.host = authority.substr(
        0, authority.starts_with('[') ? authority.find(']') + 1 : authority.find_first_of(":?#,'"));
  }
  return urls;
}

}  // namespace sandcell::policy
