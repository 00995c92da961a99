#pragma once

#include <string>
#include <string_view>

namespace sandcell::protocol {

// Appends `bytes` in the standard, padded base64 of RFC 4648.
void append_base64(std::string& out, std::string_view bytes);

// Throws std::invalid_argument if the text is not that.
std::string decode_base64(std::string_view text);

}  // namespace sandcell::protocol
