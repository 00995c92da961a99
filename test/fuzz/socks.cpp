// A SOCKS5 message means the same however it arrives, and an address survives being written back.

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "proxy/socks_message.hpp"

namespace {

using namespace sandcell::proxy::socks;

void require(bool condition) {
  if (!condition) std::abort();
}

// A whole message needs none of the bytes after it, and every shorter start of it is incomplete.
template <typename Take>
void check_framing(Take take, std::string_view input) {
  std::string_view rest = input;
  try {
    if (!take(rest)) return require(rest == input);
  } catch (const Malformed&) {
    return;
  }
  const std::size_t length = input.size() - rest.size();
  for (std::size_t size = 0; size <= length; ++size) {
    std::string_view start = input.substr(0, size);
    require(take(start).has_value() == (size == length));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  check_framing(take_greeting, input);
  check_framing(take_login, input);
  check_framing(take_request, input);

  if (const auto datagram = parse_datagram(input)) {
    const std::string written = datagram_header(datagram->peer).append(datagram->payload);
    const auto again = parse_datagram(written);
    require(again && again->peer == datagram->peer && again->payload == datagram->payload);
  }
  return 0;
}
