#include <cstdint>
#include <cstdlib>

#include "recording/entry.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace sandcell::recording;
  const auto entry = decode({reinterpret_cast<const char*>(data), size});
  if (!entry) return 0;
  const std::string line = encode(*entry);
  const auto again = decode(line);
  if (line.find('\n') != line.size() - 1 || !again || encode(*again) != line) std::abort();
  return 0;
}
