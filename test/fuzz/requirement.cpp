// Whatever passes for a requirement cannot be a flag, a path, a URL or a second line, and has a
// name that passes too. The readers of cells and of R profiles take any text.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "policy/requirements.hpp"
#include "policy/resolver/sources.hpp"
#include "policy/resolver_policy.hpp"
#include "runner/packages/advice.hpp"

namespace {

using namespace sandcell;

void require(bool condition) {
  if (!condition) std::abort();
}

bool passes(void (*check)(const std::string&), const std::string& text) {
  try {
    check(text);
  } catch (const std::invalid_argument&) {
    return false;
  }
  require(!text.empty() && text.front() != '-' && text.front() != '.');
  require(text.find_first_of(std::string("/\\:@;#$\"'\n\r\0", 12)) == std::string::npos);
  return true;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string input(reinterpret_cast<const char*>(data), size);
  if (passes(policy::check_python_requirement, input)) {
    require(passes(policy::check_python_requirement, policy::python_name(input)));
  }
  if (passes(policy::check_r_requirement, input)) {
    require(passes(policy::check_r_requirement, policy::r_name(input)));
  }
  passes(policy::check_python_version, input);

  for (const auto language : policy::all_languages) {
    const auto resolution = policy::Resolution::explicit_only;
    require(runner::advise_on_missing(language, input, resolution).find('\n') == std::string::npos);
    require(runner::advise_on_install(language, input, resolution).find('\n') == std::string::npos);
  }
  policy::repositories_in_profile(input);
  policy::redact(input, {"****", "sesame"});
  return 0;
}
