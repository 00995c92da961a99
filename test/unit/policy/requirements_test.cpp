#include "policy/requirements.hpp"

#include <stdexcept>

#include "catch.hpp"

namespace sandcell::policy {
namespace {

TEST_CASE("a name with a version is a requirement") {
  CHECK_NOTHROW(check_requirements(
      {.python = {"six", "ruamel.yaml", "a[b, c]>=1.2, <2", "a == 1.*", "torch==2.1+cpu", "zip"},
       .r = {"sf", "data.table==1.14-2", "R6 >= 2.5"},
       .duckdb = {"sqlite_scanner"},
       .python_version = {"3.12", ">=3.11,<3.14"},
       .exclude_newer = "2025-01-31"}));
}

TEST_CASE("a flag, a path, a URL or an archive is no requirement") {
  const std::string text =
      GENERATE("", " a", "-e", "--index-url=x", ".", "./a", "a/b", "user/repo@main", "a @ file:b",
               "https://a.test/b", "a\n-r b", "a b", "a;b", "a==", "a>=1,", "a[", "a.tar.gz",
               "a-1-py3-none-any.WHL", "a.zip[b]", "a==1.zip", "a==1 --hash=b");
  INFO(text);
  CHECK_THROWS_AS(check_requirements({.python = {text}}), std::invalid_argument);
  CHECK_THROWS_AS(check_requirements({.r = {text}}), std::invalid_argument);
  CHECK_THROWS_AS(check_requirements({.duckdb = {text}}), std::invalid_argument);
  CHECK_THROWS_AS(check_requirements({.python_version = {text}}), std::invalid_argument);
  CHECK_THROWS_AS(check_requirements({.exclude_newer = text}), std::invalid_argument);
}

TEST_CASE("requirements are bounded in number and length") {
  CHECK_NOTHROW(check_requirements({.r = std::vector(256, std::string(200, 'a'))}));
  CHECK_THROWS(check_requirements({.r = std::vector(257, std::string("a"))}));
  CHECK_THROWS(check_requirements({.r = {std::string(201, 'a')}}));
}

TEST_CASE("one package has one name") {
  CHECK(python_name("Foo_.Bar[x]>=1") == "foo-bar");
  CHECK(r_name("data.Table>=1") == "data.Table");
}

}  // namespace
}  // namespace sandcell::policy
