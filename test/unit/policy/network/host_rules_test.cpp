#include <fnmatch.h>

#include <random>
#include <stdexcept>

#include "catch.hpp"
#include "policy/network/decide_host.hpp"

namespace sandcell::policy {
namespace {

std::string spelling(std::string_view text) {
  const auto host = Host::parse(text);
  return host ? host->text() : "refused";
}

Host host(std::string_view text) {
  const auto parsed = Host::parse(text);
  if (!parsed) throw std::invalid_argument("not a host");
  return *parsed;
}

bool matches(std::string_view pattern, std::string_view text) {
  return HostPattern(pattern).matches(host(text));
}

std::string complaint(std::string_view text) {
  try {
    return HostPattern(text).text();
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
}

TEST_CASE("every spelling of an address is the same host") {
  for (const char* text : {"127.0.0.1", "127.1", "2130706433", "0x7F000001", "0177.0.0.01",
                           "127.0.0.1.", "::ffff:127.0.0.1", "[::FFFF:7f00:1]"}) {
    CHECK(spelling(text) == "127.0.0.1");
  }
  CHECK(spelling("[0:0:0:0:0:0:0:1]") == "::1");
  CHECK(spelling("API.Example.com..") == "api.example.com");
}

TEST_CASE("what is neither a name nor an address is no host") {
  for (const char* text :
       {"", ".", "a..b", ".a", "a b", "127.0.0.1 x", "a:80", "[::1]:80", "[a]", "[127.0.0.1]",
        "::1%lo", "a/b", "u@a", "256.0.0.1", "1.2.3.4.5", "08", "a.0x1", "*.a", "bücher.example"}) {
    CAPTURE(text);
    CHECK(spelling(text) == "refused");
  }
  CHECK(spelling(std::string("127.0.0.1\0.a", 12)) == "refused");
  CHECK(spelling(std::string(64, 'a')) == "refused");
}

TEST_CASE("a pattern matches the hosts that it stands for") {
  CHECK(matches("API.example.com.", "api.EXAMPLE.com"));
  CHECK_FALSE(matches("api.example.com", "x.api.example.com"));
  CHECK(matches("*.example.org", "a.b.example.org"));
  CHECK_FALSE(matches("*.example.org", "example.org"));
  CHECK(matches("**.example.net", "example.net"));
  CHECK(matches("**.example.net", "a.example.net"));
  CHECK_FALSE(matches("**.example.net", "notexample.net"));
  CHECK_FALSE(matches("**.example.net", "example.net.example"));
  CHECK(matches("db?.example", "db1.example"));
  CHECK_FALSE(matches("db?.example", "db12.example"));
  CHECK(matches("*", "::1"));
  CHECK(matches("[::ffff:127.0.0.1]", "0x7f.1"));
}

TEST_CASE("a pattern of digits matches addresses and no name") {
  CHECK(matches("10.*", "10.1.2.3"));
  CHECK(matches("10.*.*.1", "0xa000001"));
  CHECK_FALSE(matches("10.*", "10.example.com"));
}

TEST_CASE("a wrong pattern is refused with what to write instead") {
  for (const auto& [text, hint] : {std::pair{"https://example.com", "URL"},
                                   {"example.com:443", "port"},
                                   {"[::1]:80", "port"},
                                   {"db[0-9].example", "character class"},
                                   {"10.0.0.0/8", "range"},
                                   {"fe80::*", "IPv6"},
                                   {".example.com", "*.example.com"},
                                   {"bücher.example", "xn--"},
                                   {"", "not a host"}}) {
    CAPTURE(text);
    CHECK(complaint(text).find(hint) != std::string::npos);
  }
}

TEST_CASE("wildcards agree with fnmatch") {
  std::mt19937 random(3);  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat.
  const auto draw = [&](std::string_view alphabet) {
    std::string text(random() % 8, ' ');
    for (char& symbol : text) symbol = alphabet[random() % alphabet.size()];
    return text;
  };
  for (int i = 0; i < 5000; ++i) {
    const std::string pattern = draw("ab.*?");
    const std::string text = draw("ab.");
    CAPTURE(pattern, text);
    REQUIRE(Wildcard(pattern).matches(text) == (::fnmatch(pattern.c_str(), text.c_str(), 0) == 0));
  }
}

TEST_CASE("a denial of a host beats a more exact allowance") {
  Policy policy{.network = Network::proxied};
  policy.proxy.allow = {{HostPattern("a.bad.example"), {}},
                        {HostPattern("*.example"), {"", "f:1"}}};
  policy.proxy.deny = {{HostPattern("**.bad.example"), {"deny", "f:2"}}};
  const HostDecision denied = decide_host(policy, host("a.bad.example"));
  CHECK_FALSE(denied.allowed());
  CHECK(denied.pattern == "**.bad.example");
  CHECK(denied.origin.source == "f:2");
  CHECK(decide_host(policy, host("good.example")).allowed());
  CHECK(decide_host(policy, host("other.test")).reason == HostDecision::Reason::unlisted);
}

TEST_CASE("without a proxy the network setting decides for every host") {
  CHECK_FALSE(decide_host({}, host("a.example")).allowed());
  CHECK(decide_host({.network = Network::enabled}, host("a.example")).allowed());
  CHECK(decide_host({.enforced = false}, host("a.example")).allowed());
}

}  // namespace
}  // namespace sandcell::policy
