#pragma once

#include <string>
#include <string_view>

namespace sandcell::net {

// Standard and padded. `protocol/` has its own, since it does not link OpenSSL.
std::string to_base64(std::string_view bytes);

}  // namespace sandcell::net
