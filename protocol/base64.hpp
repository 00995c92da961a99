#pragma once

#include <string>
#include <string_view>

namespace sandcell::protocol {

// Appends `bytes` in the standard, padded base64 of RFC 4648.
void append_base64(std::string& out, std::string_view bytes);

}  // namespace sandcell::protocol
