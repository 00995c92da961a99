#pragma once

#include <string>
#include <string_view>
#include <vector>

// What the readers of other programs' settings share.
namespace sandcell::policy {

// Without empty parts.
std::vector<std::string> split_at(std::string_view text, std::string_view separators);
std::string joined(const std::vector<std::string>& parts, char separator);
std::string trimmed(std::string_view text);

struct UrlInText {
  std::string_view user;  // All before the "@", if there is one.
  std::string_view host;
};

std::vector<UrlInText> urls_in(std::string_view text);

}  // namespace sandcell::policy
