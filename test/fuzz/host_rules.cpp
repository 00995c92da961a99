// A host or a pattern means the same in its canonical form. The input is a pattern, a newline and
// a host.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <stdexcept>

#include "policy/network/host_pattern.hpp"

namespace {

using namespace sandcell::policy;

void require(bool condition) {
  if (!condition) std::abort();
}

std::optional<HostPattern> parse_pattern(std::string_view text) {
  try {
    return HostPattern(text);
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const auto pattern = parse_pattern(input.substr(0, input.find('\n')));
  const auto host = Host::parse(input.substr(input.find('\n') + 1));
  if (pattern) require(HostPattern(pattern->text()).text() == pattern->text());
  if (!host) return 0;

  require(Host::parse(host->text()) == host);
  require(HostPattern(host->text()).matches(*host) && HostPattern("*").matches(*host));
  if (pattern) {
    const bool matched = pattern->matches(*host);
    require(!pattern->is_exact() || matched == (pattern->text() == host->text()));
  }
  return 0;
}
