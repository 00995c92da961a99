#include "protocol/base64.hpp"

#include <stdexcept>

#include "catch.hpp"

namespace sandcell::protocol {
namespace {

TEST_CASE("base64 is decoded at every length and for every byte") {
  CHECK(decode_base64("Zm9vYg==") == "foob");
  std::string bytes;
  for (int byte = 0; byte <= 256; ++byte) {
    std::string text;
    append_base64(text, bytes);
    REQUIRE(decode_base64(text) == bytes);
    bytes += static_cast<char>(255 - byte);
  }
}

TEST_CASE("what is not base64 is refused") {
  for (const char* text : {"Zm 9v", "Zg==Zg==", "Zm9\xff"}) {
    CHECK_THROWS_AS(decode_base64(text), std::invalid_argument);
  }
}

}  // namespace
}  // namespace sandcell::protocol
