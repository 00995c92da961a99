#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace sandcell::policy {

// A destination in its one spelling, so that no other spelling gets round a rule.
// Dial text(), never the text that it was parsed from.
class Host {
 public:
  enum class Kind { name, ipv4, ipv6 };

  static constexpr std::size_t longest = 253;

  // Takes an ASCII name, or an address as inet_aton or inet_pton would, IPv6 perhaps in brackets.
  // An IPv4-mapped address becomes IPv4. Gives nothing for a URL, a port or a zone.
  static std::optional<Host> parse(std::string_view text);

  Kind kind() const { return kind_; }
  const std::string& text() const { return text_; }  // Lower case, no brackets or trailing dots.

  bool operator==(const Host&) const = default;

 private:
  Host(Kind kind, std::string text) : kind_(kind), text_(std::move(text)) {}

  static std::optional<Host> parse_ipv6(std::string_view text);

  Kind kind_;
  std::string text_;
};

// In lower case, and without trailing dots.
std::string fold_host_name(std::string_view text);

}  // namespace sandcell::policy
