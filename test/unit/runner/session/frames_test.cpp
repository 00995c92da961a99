#include "runner/session/frames.hpp"

#include "catch.hpp"

using namespace sandcell::runner;
using namespace std::literals;

TEST_CASE("An order carries its length in four little-endian bytes") {
  CHECK(encode_frame(Order::run, std::string(258, 'x')).starts_with("C\x02\x01\0\0x"sv));
}

TEST_CASE("A report is returned once it is whole") {
  FrameReader reader;
  reader.feed("D\x02\0\0\0o"sv);
  CHECK_FALSE(reader.next());
  reader.feed("k");
  CHECK(reader.next().value_or(Report{}).kind == Report::Kind::succeeded);
  CHECK_FALSE(reader.next());
}

TEST_CASE("A frame that cannot be valid is refused without waiting for the rest") {
  const auto bytes =
      GENERATE("x"sv, "B\x01\0\0\0"sv, "I\xff\xff\xff\xff"sv, "I\x01\0\0\0x"sv, "D\x02\0\0\0no"sv,
               "I\x18\0\0\0\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x10\0\0\0\0\x01"sv);
  FrameReader reader;
  reader.feed(bytes);
  CHECK_THROWS_AS(reader.next(), BadFrame);
}
