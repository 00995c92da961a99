#include "runner/output/text_cleaner.hpp"

#include <random>

#include "catch.hpp"

namespace {

std::string cleaned(std::string_view bytes, std::size_t step = std::string_view::npos) {
  sandcell::runner::TextCleaner cleaner;
  std::string clean;
  for (; !bytes.empty(); bytes.remove_prefix(std::min(step, bytes.size()))) {
    cleaner.feed(bytes.substr(0, step), clean);
  }
  cleaner.finish(clean);
  return clean;
}

}  // namespace

TEST_CASE("Escape sequences leave only their text") {
  CHECK(cleaned("\x1b[1;31mred\x1b[0m \x1b(Bplain") == "red plain");
  CHECK(cleaned("\x1b]8;;http://x\x1b\\link\x1b]8;;\a!") == "link!");
  CHECK(cleaned("\x1b]never ends\nnext") == "\nnext");
}

TEST_CASE("A line that is drawn again keeps its last state") {
  CHECK(cleaned("10%\r50%\r100%\ndone") == "100%\ndone");
  CHECK(cleaned("one\r\ntwo\r\n") == "one\ntwo\n");
  CHECK(cleaned("last\r") == "last");
  CHECK(cleaned("caf\xc3\xa9\be") == "cafe");
}

TEST_CASE("Invalid UTF-8 is replaced and valid text is kept") {
  CHECK(cleaned("\xce\xbb\xe6\x9d\xb1\xf0\x9f\x99\x82\t") == "λ東🙂\t");
  CHECK(cleaned("a\xffz") == "a\uFFFDz");
  CHECK(cleaned("\xed\xa0\x80") == "\uFFFD\uFFFD\uFFFD");
  CHECK(cleaned("\xe6\x9dz\xc3") == "\uFFFDz\uFFFD");
}

TEST_CASE("The result does not depend on where the input is split") {
  constexpr std::string_view alphabet = "ab\n\r\b\x1b[];m\a\xc3\xa9\xe6\x9d\xff";
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    std::string bytes(40, ' ');
    for (char& byte : bytes) byte = alphabet[random() % alphabet.size()];
    REQUIRE(cleaned(bytes, 1 + random() % 5) == cleaned(bytes));
  }
}
