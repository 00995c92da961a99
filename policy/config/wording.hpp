#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Pieces of messages.
namespace sandcell::policy {

// In double quotes, escaped so that both JSON and YAML read it back.
std::string escaped(std::string_view text);

// The same, but shortened to suit a message.
std::string in_quotes(std::string_view text);

// "a, b or c".
std::string one_of(const std::vector<std::string>& choices);

// The candidate that `typed` is most likely a slip for, if any is close.
std::optional<std::string> nearest(std::string_view typed,
                                   const std::vector<std::string>& candidates);

// " Did you mean …?"
std::string did_you_mean(const std::string& suggestion);

std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);

}  // namespace sandcell::policy
