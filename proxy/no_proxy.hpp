#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "proxy/destination.hpp"

// The NO_PROXY variable, which lists the destinations that need no upstream proxy.
namespace sandcell::proxy {

// Commas or white space part the entries.
std::vector<std::string> split_no_proxy(std::string_view list);

// An entry is a CIDR block, or else an address or a domain with an optional port. A domain covers
// itself and all beneath it, with or without a leading "." or "*.". Names are not looked up, and an
// entry that makes no sense matches nothing.
bool is_exempt(const Destination& destination, std::string_view entry);

}  // namespace sandcell::proxy
