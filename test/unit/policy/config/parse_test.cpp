#include "policy/config/parse.hpp"

#include <array>
#include <random>

#include "catch.hpp"
#include "policy/config/emit.hpp"

namespace sandcell::policy {
namespace {

using Kind = Node::Kind;

Document file(const std::string& text) { return {text, "f", Document::From::file}; }

std::string awkward_text(std::mt19937& random) {
  constexpr std::array pieces{"a",  " ",  ": ", "#",    "-",   "\"",     "'",      "\\",
                              "\n", "\t", "\r", "\x04", "~",   "null",   "true",   "no",
                              "1",  ".",  "e",  "<<",   "*",   "&",      "!",      "[",
                              "}",  ",",  "/",  "é",    "---", "\u0085", "\u2028", "\uFEFF"};
  std::string text;
  for (auto count = random() % 4; count > 0; --count) text += pieces.at(random() % pieces.size());
  return text;
}

Node random_tree(std::mt19937& random, int depth) {
  Node node = empty_node(static_cast<Kind>(random() % (depth > 0 ? 6 : 4)), "");
  if (node.is(Kind::boolean)) node.text = "true";
  if (node.is(Kind::number)) node.text = "-1.50";
  if (node.is(Kind::text)) node.text = awkward_text(random);
  for (auto count = random() % 5; count > 0; --count) {
    if (node.is(Kind::list)) node.children.push_back(random_tree(random, depth - 1));
    if (node.is(Kind::mapping)) node.set(awkward_text(random), random_tree(random, depth - 1));
  }
  return node;
}

TEST_CASE("any tree is printed so that it parses back") {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const Node tree = random_tree(random, 3);
    INFO(to_yaml(tree));
    REQUIRE(same_value(parse_yaml(file(to_yaml(tree))), tree));
    REQUIRE(same_value(parse_yaml(file(to_inline_yaml(tree))), tree));
    REQUIRE(same_value(parse_json(file(to_json(tree))), tree));
  }
}

TEST_CASE("a value knows its line in each format") {
  for (const Node& tree :
       {parse_yaml(file("\na:\n  - 1\n  - 2\n")), parse_json(file("{\n\"a\": [\n1,\n2\n]}")),
        parse_toml(file("\na = [\n1,\n2\n]"))}) {
    CHECK(tree.child("a")->source == "f:2");
    CHECK(tree.child("a")->children.at(1).source == "f:4");
  }
}

TEST_CASE("128 levels parse and 129 do not") {
  const auto nested = [](std::size_t n) { return file(std::string(n, '[') + std::string(n, ']')); };
  for (const auto parse : {parse_yaml, parse_json}) {
    CHECK(parse(nested(128)).is(Kind::list));
    CHECK_THROWS_AS(parse(nested(129)), ConfigError);
  }
}

TEST_CASE("a merge key takes a list, in which the earlier mapping wins") {
  const Node tree = parse_yaml(file("a: &a {x: 1}\nb: &b {x: 2, y: 2}\nc: {<<: [*a, *b], z: 3}"));
  CHECK(same_value(*tree.child("c"), parse_built_in("{x: 1, y: 2, z: 3}")));
}

}  // namespace
}  // namespace sandcell::policy
