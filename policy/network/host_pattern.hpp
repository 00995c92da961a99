#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "policy/network/host.hpp"
#include "policy/network/wildcard.hpp"

namespace sandcell::policy {

// A host name with wildcards, or an IP literal. `*` stands for any run of characters, dots too,
// and `?` for any one. A leading `**.` stands for the domain itself and all beneath it.
class HostPattern {
 public:
  // Throws std::invalid_argument, saying what to write instead.
  explicit HostPattern(std::string_view text);

  const std::string& text() const { return text_; }  // In canonical form.

  bool matches(const Host& host) const;

  // Whether it names one host, with no wildcard.
  bool is_exact() const;

 private:
  std::string text_;
  std::optional<Host::Kind> only_;  // Keeps `10.*` from matching the name 10.example.com.
  Wildcard whole_;
  std::optional<Wildcard> domain_;  // What follows a leading `**.`.
};

}  // namespace sandcell::policy
