// A normalised path is final: it holds nothing that a server would resolve further. The input is a
// pattern, a newline and a request's target.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "policy/config/values.hpp"
#include "policy/network/url_path.hpp"

namespace {

using namespace sandcell::policy;

void require(bool condition) {
  if (!condition) std::abort();
}

std::optional<std::string> parse_pattern(std::string_view text) {
  try {
    return parse_path_pattern(std::string(text));
  } catch (const std::invalid_argument&) {
    return std::nullopt;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const auto pattern = parse_pattern(input.substr(0, input.find('\n')));
  const auto target = normalise_target(input.substr(input.find('\n') + 1));
  if (pattern) require(path_matches(*pattern, *pattern));
  if (!target) return 0;

  require(normalise_target(*target) == target);
  const std::string path = target->substr(0, target->find('?'));
  const std::string closed = path.ends_with('/') ? path : path + "/";
  for (const char* trick : {"//", "/./", "/../", "/..;", "/..%2F", "%2F../", "%2E", "%00", "\\"}) {
    require(closed.find(trick) == std::string::npos);
  }
  require(path_matches("/*", path));
  if (pattern) {
    const bool matched = path_matches(*pattern, path);
    require(pattern->find('*') != std::string::npos || matched == (*pattern == path));
  }
  return 0;
}
