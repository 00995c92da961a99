#include "server/transport/http/access/token_file.hpp"

#include <stdexcept>

#include "catch.hpp"

namespace sandcell::server {
namespace {

const std::string one = "fake-token-number-one";
const std::string two = "fake+token/number.two==";

std::vector<Token> parse(const std::string& text) { return parse_token_file(text, "tokens"); }

std::string complaint(const std::string& text) {
  try {
    parse(text);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "";
}

TEST_CASE("A token file means the same however it was saved") {
  const std::vector<Token> expected{{"ann", Fingerprint(one)}, {"bo@lab.test", Fingerprint(two)}};
  for (const char* end : {"\n", "\r\n", "\r", " \t\n\n", " # a note\n"}) {
    std::string text = "\xEF\xBB\xBF# Agents";
    text.append(end).append("  ann ").append(one).append(end).append("bo@lab.test\t").append(two);
    CHECK(parse(text) == expected);
    CHECK(parse(text.append(end)) == expected);
  }
}

TEST_CASE("An unnamed token's name depends on it alone, and holds none of it") {
  const std::string name = parse(one).at(0).name;
  const auto both = parse(two + "\n" + one);
  CHECK(both.at(1).name == name);
  CHECK(both.at(0).name != name);
  CHECK(name.find("fake") == std::string::npos);
}

TEST_CASE("A wrong line is given by its number and never quoted") {
  const std::string line =
      GENERATE(as<std::string>{}, "fake-short", "bo fake-short", "bo fake============", "bo=" + two,
               "bo," + two, "bo: " + two, "bo \"" + two + "\"", "bo b " + two, "../bo " + two,
               ".git " + two, "b/o " + two, one + one + " " + two, "ann " + two, "bo " + one,
               "bo " + two + std::string(4096, '='));
  const std::string said = complaint("ann " + one + "\r\n\r\n" + line);
  CHECK(said.starts_with("tokens:3: "));
  CHECK(said.find("fake") == std::string::npos);
}

TEST_CASE("A UTF-16 token file is called that") {
  CHECK(complaint({'\xFF', '\xFE', 'a', '\0'}).find("UTF-16") != std::string::npos);
}

}  // namespace
}  // namespace sandcell::server
