#include "proxy/upstream.hpp"

#include "catch.hpp"

using namespace sandcell::proxy;
using sandcell::policy::Environment;

namespace {

constexpr bool plain_http = true;
constexpr bool tunnel = false;

// "direct", or the proxy and then its authorization.
std::string route(const Environment& launch, bool kind, const char* host = "example.com") {
  const auto destination = parse_authority(host, 80);
  if (!destination) return "no destination";
  const Upstreams upstreams(launch);
  const Upstream* upstream = upstreams.choose(*destination, kind);
  if (upstream == nullptr) return "direct";
  return (upstream->tls ? "https://" : "") + upstream->address.authority() +
         (upstream->authorization.empty() ? "" : " " + upstream->authorization);
}

std::string proxy_for(const std::string& url) { return route({{"http_proxy", url}}, plain_http); }

bool exempts(const std::string& no_proxy, const char* host) {
  return route({{"all_proxy", "proxy"}, {"NO_PROXY", no_proxy}}, tunnel, host) == "direct";
}

std::string error_for(const Environment& launch) {
  try {
    return "no error: " + route(launch, tunnel);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

}  // namespace

TEST_CASE("each kind of traffic follows its own proxy variable, and then all_proxy") {
  CHECK(route({}, tunnel) == "direct");
  CHECK(route({{"HTTP_PROXY", "a"}}, tunnel) == "direct");
  CHECK(route({{"HTTPS_PROXY", "a"}}, plain_http) == "direct");
  CHECK(route({{"HTTPS_PROXY", "a"}, {"all_proxy", "b"}}, tunnel) == "a:80");
  CHECK(route({{"HTTPS_PROXY", "a"}, {"ALL_PROXY", "b"}}, plain_http) == "b:80");
}

TEST_CASE("a proxy variable in lower case wins, unless it is empty") {
  CHECK(route({{"http_proxy", "a"}, {"HTTP_PROXY", "b"}}, plain_http) == "a:80");
  CHECK(route({{"http_proxy", ""}, {"HTTP_PROXY", "b"}}, plain_http) == "b:80");
}

TEST_CASE("an upstream proxy's scheme and port are optional") {
  CHECK(proxy_for("proxy:3128") == "proxy:3128");
  CHECK(proxy_for("HTTP://Proxy/") == "proxy:80");
  CHECK(proxy_for("https://proxy") == "https://proxy:443");
  CHECK(proxy_for("[::1]:3128") == "[::1]:3128");
}

TEST_CASE("an upstream proxy's login is percent-decoded") {
  CHECK(proxy_for("me:p%40ss%2f@proxy") == "proxy:80 Basic bWU6cEBzcy8=");  // me:p@ss/
  CHECK(proxy_for("me:p@ss%2F@proxy") == "proxy:80 Basic bWU6cEBzcy8=");
  CHECK(proxy_for("me@proxy") == "proxy:80 Basic bWU6");                // me:
  CHECK(proxy_for("me:%zz%4@proxy") == "proxy:80 Basic bWU6JXp6JTQ=");  // me:%zz%4
}

TEST_CASE("an unusable proxy variable is named, and its value is not") {
  const std::string error =
      error_for({{"HTTPS_PROXY", GENERATE("socks5h://me:4711@proxy", "ftp://me:4711@proxy",
                                          "me:4711@", "me:4711@proxy:99999", "me:4711/x@proxy",
                                          "me:4711?x@proxy", "me:4711#x@proxy")}});
  CHECK(error.find("HTTPS_PROXY") != std::string::npos);
  CHECK(error.find("4711") == std::string::npos);
}

TEST_CASE("a SOCKS proxy is an error only if it would be used") {
  const std::string socks = "socks5://proxy";
  CHECK(error_for({{"all_proxy", socks}, {"https_proxy", "a"}}).find("SOCKS") != std::string::npos);
  CHECK(route({{"all_proxy", socks}, {"http_proxy", "a"}, {"https_proxy", "a"}}, tunnel) == "a:80");
  CHECK(route({{"all_proxy", socks}, {"no_proxy", "*"}}, tunnel) == "direct");
}

TEST_CASE("a NO_PROXY domain covers itself and all beneath it") {
  const std::string entry = GENERATE("example.com", ".example.com", "*.example.com", "EXAMPLE.com.",
                                     "other, example.com ,", "a/b,,:\texample.com");
  CHECK(exempts(entry, "example.com"));
  CHECK(exempts(entry, "a.b.example.com:443"));
  CHECK_FALSE(exempts(entry, "notexample.com"));
  CHECK_FALSE(exempts(entry, "example.com.test"));
}

TEST_CASE("a NO_PROXY entry with a port covers only that port") {
  CHECK(exempts("example.com:8080", "www.example.com:8080"));
  CHECK_FALSE(exempts("example.com:8080", "example.com:80"));
  CHECK(exempts("[::1]:8080", "[::1]:8080"));
  CHECK_FALSE(exempts("[::1]:8080", "[::1]:80"));
}

TEST_CASE("NO_PROXY takes addresses and CIDR blocks") {
  CHECK(exempts("0:0::1", "[::1]"));
  CHECK(exempts("192.0.2.1", "192.0.2.1"));
  CHECK_FALSE(exempts("2.1", "192.0.2.1"));
  CHECK(exempts("172.16.0.0/12", "172.31.255.255"));
  CHECK_FALSE(exempts("172.16.0.0/12", "172.32.0.0"));
  CHECK(exempts("2001:db8::/32", "[2001:db8:1::1]"));
  CHECK_FALSE(exempts("2001:db8::/32", "[2001:db9::1]"));
  CHECK(exempts("0.0.0.0/0", "192.0.2.1"));
  for (const char* block : {"::/0", "192.0.2.1/33", "192.0.2.1/", "192.0.2.1/8x"}) {
    CHECK_FALSE(exempts(block, "192.0.2.1"));
  }
  CHECK_FALSE(exempts("example.com/0", "example.com"));
}
