// A URL's destination is the same once written back. As a proxy variable, any text gives a proxy
// whose login is fit for a header, or an error that does not repeat it.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "proxy/upstream.hpp"

namespace {

using namespace sandcell::proxy;

void require(bool condition) {
  if (!condition) std::abort();
}

void check_url(const std::string& input) {
  const auto url = parse_url(input);
  if (!url) return;
  require(url->target.starts_with('/') && url->destination.port != 0);
  const auto again = parse_url("http://" + url->destination.authority() + url->target);
  require(again && again->destination == url->destination && again->target == url->target);
}

void check_variables(const std::string& input, const Destination& destination) {
  const std::string secret = "open-sesame";
  try {
    const Upstreams upstreams({{"http_proxy", input}, {"https_proxy", input + secret}});
    if (const Upstream* upstream = upstreams.choose(destination, true)) {
      require(upstream->authorization.find_first_of("\r\n") == std::string::npos);
    }
  } catch (const std::runtime_error& error) {
    require(std::string_view(error.what()).find(secret) == std::string_view::npos);
  }
  const Upstreams excepting({{"http_proxy", "proxy.test"}, {"no_proxy", input}});
  require(excepting.choose(destination, false) == nullptr);
  excepting.choose(destination, true);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string input(reinterpret_cast<const char*>(data), size);
  check_url(input);
  for (const char* host : {"www.example.com", "192.0.2.1", "[2001:db8::1]"}) {
    if (const auto destination = parse_authority(host, 80)) check_variables(input, *destination);
  }
  return 0;
}
