#include "policy/resolver/text.hpp"
#include "policy/resolver_policy.hpp"

namespace sandcell::policy {
namespace {

constexpr std::string_view stars = "****";

void star_out(std::string& text, const std::string& secret) {
  if (secret.empty()) return;
  for (std::size_t at = text.find(secret); at != std::string::npos;
       at = text.find(secret, at + stars.size())) {
    text.replace(at, secret.size(), stars);
  }
}

}  // namespace

std::string redact(std::string text, const std::vector<std::string>& secrets) {
  for (const std::string& secret : secrets) star_out(text, secret);
  std::string shown;
  const char* next = text.data();
  for (const UrlInText& url : urls_in(text)) {
    if (url.user.empty()) continue;
    shown.append(next, url.user.data()).append(stars);
    next = url.user.data() + url.user.size();
  }
  return shown.append(text, static_cast<std::size_t>(next - text.data()));
}

}  // namespace sandcell::policy
