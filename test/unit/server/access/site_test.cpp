#include "server/transport/http/access/site.hpp"

#include "catch.hpp"

namespace sandcell::server {
namespace {

bool takes_host(const Site& site, const char* host) { return !site_refusal(site, host, ""); }
bool takes_origin(const Site& site, const char* origin) { return !site_refusal(site, "", origin); }

TEST_CASE("Loopback is a Host on any port, and what only resembles it is not") {
  for (const char* host : {"localhost", "LocalHost.:80", "127.0.0.1:9", "127.8.8.8", "[::1]:9"})
    CHECK(takes_host({}, host));
  for (const char* host : {"site.test", "localhost.site.test", "127.0.0.1.site.test", "192.0.2.1",
                           "site.test@localhost", "localhost:80@site.test", "http://localhost",
                           "[localhost]", "0.0.0.0", ":80", "*"}) {
    CHECK_FALSE(takes_host({}, host));
  }
}

TEST_CASE("Beyond loopback any address is a Host, but not an Origin") {
  const Site site = make_site({.host = "0.0.0.0"}, {}, nullptr);
  CHECK(takes_host(site, "192.0.2.1:8080"));
  CHECK(takes_host(site, "[2001:db8::1]"));
  CHECK_FALSE(takes_host(site, "site.test"));
  CHECK_FALSE(takes_origin(site, "http://192.0.2.1"));
  CHECK(takes_host(make_site({.host = "lab.test"}, {}, nullptr), "lab.test:8080"));
  CHECK_FALSE(takes_host(make_site({}, {}, nullptr), "192.0.2.1"));
}

TEST_CASE("A listed Host may have a port or a wildcard") {
  const Site site{.hosts = {"Lab.test", "one.test:8443", "*.team.test"}};
  for (const char* host : {"lab.test:1", "one.test:8443", "a.team.test"})
    CHECK(takes_host(site, host));
  for (const char* host : {"a.lab.test", "one.test:1", "team.test", "steam.test"})
    CHECK_FALSE(takes_host(site, host));
  CHECK(takes_host({.hosts = {"*"}}, "site.test"));
}

TEST_CASE("An Origin must match in scheme, name and port") {
  const Site site{.hosts = {"lab.test"}, .origins = {"https://app.test/"}};
  for (const char* origin : {"https://app.test", "https://app.test:443", "http://localhost:6274"})
    CHECK(takes_origin(site, origin));
  for (const char* origin : {"http://app.test", "https://app.test:8443", "https://lab.test", "null",
                             "localhost", "file://", "http://localhost/.site.test"}) {
    CHECK_FALSE(takes_origin(site, origin));
  }
}

TEST_CASE("A refusal names the setting, and repeats only printable text") {
  CHECK(site_refusal({}, "a\x1b\xff.test", "").value_or("") ==
        "The Host \"a??.test\" is not allowed. If it should be, add it to server.allowed_hosts.");
}

}  // namespace
}  // namespace sandcell::server
