#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "runner/wire/codec.hpp"

// Any bytes are either refused, or the one encoding of some message.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sandcell::wire;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    if (encode(decode(bytes)) != bytes) std::abort();
  } catch (const Malformed&) {
    return 0;
  }
  return 0;
}
