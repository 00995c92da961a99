// A token file gives distinct names that are safe as directories, or an error that quotes no
// token. Any Host or Origin gives a verdict, and a foreign name is never let in.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <set>
#include <stdexcept>

#include "server/transport/http/access/site.hpp"
#include "server/transport/http/access/token_file.hpp"

namespace {

using namespace sandcell::server;

void require(bool condition) {
  if (!condition) std::abort();
}

void check_file(const std::string& text, const std::string& secret) {
  try {
    std::set<std::string> names;
    for (const Token& token : parse_token_file(text, "tokens")) {
      require(!token.name.empty() && !token.name.starts_with('.'));
      require(token.name.find_first_of("/ \r\n=\"") == std::string::npos);
      require(token.fingerprint != Fingerprint(""));
      require(names.insert(token.name).second);
    }
  } catch (const std::runtime_error& error) {
    require(std::string_view(error.what()).find(secret) == std::string_view::npos);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string input(reinterpret_cast<const char*>(data), size);
  const std::string secret = "fake-open-sesame-0123";
  check_file(input, secret);
  check_file(input + secret, secret);

  const Site site{.hosts = {"*.lab.test"}, .origins = {"https://app.test"}, .any_address = true};
  site_refusal(site, input, input);
  require(site_refusal(site, input + ".site.test", "").has_value());
  require(site_refusal(site, "", input + ".site.test").has_value());
  return 0;
}
