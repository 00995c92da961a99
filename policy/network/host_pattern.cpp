#include "policy/network/host_pattern.hpp"

#include <algorithm>
#include <stdexcept>

namespace sandcell::policy {
namespace {

constexpr std::string_view any_depth = "**.";

bool has_any(std::string_view text, std::string_view symbols) {
  return text.find_first_of(symbols) != std::string_view::npos;
}

bool has_only(std::string_view text, std::string_view symbols) {
  return text.find_first_not_of(symbols) == std::string_view::npos;
}

// Completes "TEXT ..." for text that is no pattern.
const char* diagnose(std::string_view text) {
  if (text.find("://") != std::string_view::npos) {
    return "is a URL. Give the host alone, such as example.com";
  }
  if (has_any(text, "/")) return "has a path or a range. Give one host, or use * as in 10.0.*";
  if (std::ranges::count(text, ':') == 1 || text.find("]:") != std::string_view::npos) {
    return "has a port. Give the host alone: a rule covers all of its ports";
  }
  if (has_any(text, ":")) return "is not an IPv6 address. Give one whole address, such as ::1";
  if (has_any(text, "[]{}")) return "has a character class or a list. The wildcards are * and ?";
  if (text.starts_with('.')) {
    return "starts with a dot. Write *.example.com for the subdomains, or **.example.com to "
           "include the domain";
  }
  if (std::ranges::any_of(text, [](unsigned char byte) { return byte > 127; })) {
    return "is not ASCII. Give the name's xn-- form";
  }
  return "is not a host name or an IP address. Write it like example.com, *.example.com or ::1";
}

// Whether a host name results when a letter takes the place of each wildcard.
bool is_name_with_wildcards(std::string pattern) {
  if (!has_any(pattern, "*?") || has_any(pattern, ":")) return false;
  std::ranges::replace_if(pattern, [](char c) { return c == '*' || c == '?'; }, 'z');
  return Host::parse(pattern).has_value();
}

std::optional<Host::Kind> kind_matched_by(std::string_view pattern) {
  if (has_only(pattern, "*?.")) return std::nullopt;
  if (has_any(pattern, ":")) return Host::Kind::ipv6;
  return has_only(pattern, "*?.0123456789") ? Host::Kind::ipv4 : Host::Kind::name;
}

bool is_address_with_wildcards(std::string_view pattern) {
  return has_any(pattern, "*?") && kind_matched_by(pattern) == Host::Kind::ipv4 &&
         pattern.size() < sizeof "255.255.255.255" && !pattern.starts_with('.') &&
         pattern.find("..") == std::string_view::npos;
}

std::string canonical(std::string_view text) {
  if (const auto host = Host::parse(text)) return host->text();
  std::string pattern = fold_host_name(text);
  if (is_name_with_wildcards(pattern) || is_address_with_wildcards(pattern)) return pattern;
  throw std::invalid_argument("\"" + std::string(text.substr(0, Host::longest)) + "\" " +
                              diagnose(text) + ".");
}

}  // namespace

HostPattern::HostPattern(std::string_view text)
    : text_(canonical(text)), only_(kind_matched_by(text_)), whole_(text_) {
  if (text_.starts_with(any_depth)) domain_.emplace(text_.substr(any_depth.size()));
}

bool HostPattern::matches(const Host& host) const {
  if (only_ && *only_ != host.kind()) return false;
  return whole_.matches(host.text()) || (domain_ && domain_->matches(host.text()));
}

bool HostPattern::is_exact() const { return !has_any(text_, "*?"); }

}  // namespace sandcell::policy
