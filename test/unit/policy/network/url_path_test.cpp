#include "policy/network/url_path.hpp"

#include <array>
#include <random>

#include "catch.hpp"

namespace sandcell::policy {
namespace {

std::string normal(std::string_view target) { return normalise_target(target).value_or("refused"); }

TEST_CASE("every spelling of a path has one normal form") {
  for (const char* target : {"/a/b", "//a///b", "/a/./b", "/x/../a/b", "/../../a/b", "/%61/%62",
                             "/x/%2e%2E/a/b", "/x/.%2e/a/%2e/b", "/a/x//../b"}) {
    CHECK(normal(target) == "/a/b");
  }
  CHECK(normal("/a/b/..") == "/a/");
  CHECK(normal("/a/") == "/a/");
  CHECK(normal("/..") == "/");
  CHECK(normal("/\xc3\xa9/%c3%a9") == "/%C3%A9/%C3%A9");
}

TEST_CASE("the paths of ordinary services, and any query, are left as they are") {
  for (const char* target :
       {"/projects/group%2Fname", "/sites/https%3A%2F%2Fa.example%2F", "/compare/a...b",
        "/.well-known/x", "/100%25", "/a%20b", "/a;v=1", "/models/a:run", "/a?next=/../%zz//\\"}) {
    CHECK(normal(target) == target);
  }
}

TEST_CASE("a path that servers could read differently is refused") {
  for (const char* target : {"",
                             "a",
                             "*",
                             "/a#b",
                             "/a b",
                             "/a\t",
                             "/a%",
                             "/a%2",
                             "/a%zz",
                             "/a%u002e",
                             "/a%00.csv",
                             "/a\\b",
                             "/a/..%2fb",
                             "/a/x%2F..%2F..",
                             "/a/..%5cb",
                             "/a/..;/b",
                             "/a/%2e%2e;x/b",
                             "/a/..%3b/b",
                             "/a/.;/b",
                             "/a/;/b",
                             "/a/%2f/b",
                             "/a/..%20/b",
                             "/a/..%09/b",
                             "/a/%252e%252e/b",
                             "/a/%25%32%65./b",
                             "/a/%25252525252e./b",
                             "/a/%c0%ae%c0%ae/b",
                             "/a/%e0%80%ae./b"}) {
    INFO(target);
    CHECK(normal(target) == "refused");
  }
}

TEST_CASE("a star in a path pattern stands for any run of characters") {
  CHECK(path_matches("/v1/*", "/v1/"));
  CHECK(path_matches("/v1/*", "/v1/a/b"));
  CHECK(path_matches("/v1/*/info", "/v1/a/info"));
  CHECK_FALSE(path_matches("/v1/*", "/v1"));
  CHECK_FALSE(path_matches("/v1/*", "/V1/a"));
  CHECK_FALSE(path_matches("/v1", "/v1/a"));
}

TEST_CASE("a path must match with and without its parameters") {
  CHECK(path_matches("/data/*", "/data/a;v=1"));
  CHECK(path_matches("/a;v=*", "/a;v=1"));
  CHECK_FALSE(path_matches("/*.csv", "/secret;.csv"));
}

TEST_CASE("a normal form is its own normal form, and has no dot segment") {
  constexpr std::array parts{"/", "/", ".", "..", "a", "%2e", "%2f", "%25", "2e", ";", "%5c"};
  std::mt19937 random(GENERATE(1U, 2U));
  for (int round = 0; round < 2000; ++round) {
    std::string target = "/";
    for (auto count = random() % 8; count > 0; --count) target += parts.at(random() % parts.size());
    const std::string result = normal(target);
    INFO(target);
    REQUIRE(normal(result) == result);
    REQUIRE((result + "/").find("/../") == std::string::npos);
  }
}

}  // namespace
}  // namespace sandcell::policy
