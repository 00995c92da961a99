#include "policy/percent_encoding.hpp"

#include "catch.hpp"

namespace sandcell::policy {
namespace {

TEST_CASE("Escapes are written in upper case, read in either, and decoded once") {
  CHECK(percent_escape(0xe9) == "%E9");
  CHECK(percent_decoded("a%2fb%2F%2541") == "a/b/%41");
  CHECK_FALSE(has_stray_percent("a%2fb%2F%2541"));
}

TEST_CASE("A percent sign that begins no escape is kept, and can be found") {
  for (const char* text : {"%", "a%4", "%zz", "%4z", "%-1", "%+1"}) {
    CAPTURE(text);
    CHECK(percent_decoded(text) == text);
    CHECK(has_stray_percent(text));
  }
  CHECK(has_stray_percent("%%41"));
}

}  // namespace
}  // namespace sandcell::policy
