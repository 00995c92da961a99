#include "proxy/destination.hpp"

#include "catch.hpp"

namespace sandcell::proxy {
namespace {

std::string summary(std::string_view text) {
  const auto url = parse_url(text);
  return url ? url->destination.authority() + " " + url->target : "nothing";
}

TEST_CASE("a URL gives one destination and a target") {
  CHECK(summary("http://Example.COM.") == "example.com:80 /");
  CHECK(summary("HTTPS://example.com?q#part") == "example.com:443 /?q");
  CHECK(summary("http://[::1]:81/a") == "[::1]:81 /a");
  CHECK(summary("http://a.example:1@b.example/@c") == "b.example:80 /@c");
  CHECK(summary("http://a.example#@b.example/") == "a.example:80 /");
}

TEST_CASE("a URL with a doubtful host or port gives nothing") {
  const char* const text =
      GENERATE("/path", "ftp://a/", "http://", "http://a:0/", "http://a:/", "http://a:65536/",
               "http://a:+1/", "http://a:1:2/", "http://::1/", "http://[::1/", "http://[::1]x/",
               "http://a\\b/");
  CAPTURE(text);
  CHECK(summary(text) == "nothing");
}

}  // namespace
}  // namespace sandcell::proxy
