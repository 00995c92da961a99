#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sandcell::policy {

// A path and query in the form that rules are matched against, and that is then sent. Nothing if
// servers could disagree about which path it means. The query stays as it is.
std::optional<std::string> normalise_target(std::string_view target);

// Both are normalised, and have no query. `*` stands for any run of characters, slashes too.
// Throws std::out_of_range for a pattern longer than Wildcard::longest.
bool path_matches(std::string_view pattern, std::string_view path);

}  // namespace sandcell::policy
