#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sandcell::policy {

// "%XX", in upper case.
std::string percent_escape(unsigned char byte);

// The byte that a %XX at the start of the text stands for.
std::optional<unsigned char> leading_escape(std::string_view text);

// A "%" that begins no escape stands for itself, as it does to curl.
std::string percent_decoded(std::string_view text);

// Whether there is such a "%".
bool has_stray_percent(std::string_view text);

}  // namespace sandcell::policy
