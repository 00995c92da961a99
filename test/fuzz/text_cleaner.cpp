#include "runner/output/text_cleaner.hpp"

#include <cstdint>
#include <cstdlib>

namespace {

std::string cleaned(std::string_view bytes) {
  sandcell::runner::TextCleaner cleaner;
  std::string clean;
  cleaner.feed(bytes, clean);
  cleaner.finish(clean);
  return clean;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string clean = cleaned({reinterpret_cast<const char*>(data), size});
  if (cleaned(clean) != clean) std::abort();
  return 0;
}
