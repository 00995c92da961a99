#include "server/tools/per_call/schema/schema.hpp"

#include "catch.hpp"

namespace sandcell::server {
namespace {

using protocol::Json;

// What is said of the argument "a", or nothing if it is accepted.
std::string verdict(const std::string& rule, const Json& value) {
  try {
    Schema(Json::parse(R"({"properties": {"a": )" + rule + "}}")).check({{"a", value}});
    return "";
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
}

struct Example {
  const char* rule;
  const char* good;
  const char* bad;
  const char* message;  // After `The argument "a`.
};

TEST_CASE("each keyword accepts what fits and names what does not") {
  const Example example = GENERATE(values<Example>({
      {R"({"type": "string"})", R"("x")", "5", R"(" must be a string, not 5.)"},
      {R"({"type": "integer"})", "2.0", "2.5", R"(" must be an integer, not 2.5.)"},
      {R"({"type": ["number", "null"]})", "null", "true",
       R"(" must be a number or null, not a boolean.)"},
      {R"({"enum": [1, "b"]})", "1.0", "true", R"(" must be one of [1,"b"].)"},
      {R"({"enum": [-1]})", "-1", "18446744073709551615", R"(" must be -1.)"},
      {R"({"const": [1]})", "[1]", "1", R"(" must be [1].)"},
      {R"({"minimum": 1})", "1", "0.5", R"(" must be at least 1.)"},
      {R"({"exclusiveMinimum": 1})", "1.5", "1", R"(" must be more than 1.)"},
      {R"({"maximum": 1})", "1", "18446744073709551615", R"(" must be at most 1.)"},
      {R"({"exclusiveMaximum": 1})", R"("text")", "1", R"(" must be less than 1.)"},
      {R"({"multipleOf": 0.1})", "0.3", "0.35", R"(" must be a multiple of 0.1.)"},
      {R"({"multipleOf": 2})", "-4", "9007199254740993", R"(" must be a multiple of 2.)"},
      {R"({"maxLength": 1})", R"("é")", R"("ab")", R"(" must have at most 1 character, not 2.)"},
      {R"({"minItems": 2})", "[1, 1]", "[]", R"(" must have at least 2 items, not 0.)"},
      {R"({"minProperties": 1})", R"({"b": 1})", "{}", R"(" must have at least 1 member, not 0.)"},
      {R"({"pattern": "^.$"})", R"("😀")", R"("a\nb")", R"(" must match the pattern ^.$.)"},
      {R"({"pattern": "^a$"})", R"("a")", R"("a\n")", R"(" must match the pattern ^a$.)"},
      {R"({"pattern": "b|\\d{2}"})", R"("\n12x")", R"("1")",
       R"(" must match the pattern b|\d{2}.)"},
      {R"({"uniqueItems": true})", "[1, true]", "[1, 2, 1.0]", R"(" must not repeat an item.)"},
      {R"({"prefixItems": [true], "items": false})", "[1]", "[1, 2]", R"([1]" is not allowed.)"},
      {R"({"items": {"required": ["b"]}})", R"([{"b": 1}])", "[{}]", R"([0].b" is required.)"},
      {R"({"properties": {"b": {}}, "additionalProperties": false})", R"({"b": 1})", R"({"c": 1})",
       R"(.c" is unknown. Use b.)"},
      {R"({"propertyNames": {"const": "b"}})", R"({"b": 1})", R"({"c": 1})",
       R"(.c" has a name that must be "b".)"},
      {R"({"anyOf": [{"type": "string"}, {"type": "null"}]})", "null", "1",
       R"(" must be a string or null, not 1.)"},
      {R"({"anyOf": [{"type": "null"}, {"minimum": 2}]})", "2", "1", R"(" must be at least 2.)"},
      {R"({"oneOf": [{"minimum": 1}, {"minimum": 2}]})", "1", "2",
       R"(" must fit only one of the schema's alternatives.)"},
      {R"({"allOf": [{"minimum": 1}, {"maximum": 2}]})", "2", "3", R"(" must be at most 2.)"},
      {R"({"if": {"minimum": 5}, "then": {"const": 7}})", "1", "6", R"(" must be 7.)"},
      {R"({"if": {"minimum": 5}, "else": {"const": 2}})", "6", "1", R"(" must be 2.)"},
      {R"({"not": {"const": 1}})", "2", "1", R"(" has a value that the schema excludes.)"},
      {R"({"type": "array", "items": {"$ref": "#/properties/a"}})", "[[[]]]", "[[1]]",
       R"([0][0]" must be an array, not 1.)"},
  }));
  INFO(example.rule);
  CHECK(verdict(example.rule, Json::parse(example.good)).empty());
  CHECK(verdict(example.rule, Json::parse(example.bad)) ==
        std::string("The argument \"a") + example.message);
}

TEST_CASE("a keyword that would not be enforced is refused by its place") {
  const std::string rule = GENERATE(
      R"({"contains": {}})", R"({"maxlength": 1})", R"({"type": "str"})", R"({"type": [null]})",
      R"({"minimum": "1"})", R"({"exclusiveMinimum": true})", R"({"minLength": -1})",
      R"({"items": [{}]})", R"({"anyOf": []})", R"({"multipleOf": 0})", R"({"required": true})",
      R"({"$ref": "other.json"})", R"({"$ref": "#/properties/a"})", R"({"$id": "inner"})",
      R"({"$defs": {"unused": {"contains": {}}}})", R"-({"pattern": "a)(b"})-",
      R"({"pattern": "(?=a)b"})", R"({"pattern": "(a)\\1"})", R"({"pattern": "\\p{L}"})",
      R"({"pattern": "(a{100}){100}"})");
  INFO(rule);
  CHECK(verdict(rule, 1).starts_with("#/properties/a"));
}

TEST_CASE("annotations ask nothing") {
  CHECK(
      verdict(R"({"title": "A", "default": {"if": 1}, "format": "date", "x-b": 1})", "x").empty());
}

TEST_CASE("a pattern that would backtrack for ever is decided") {
  CHECK(verdict(R"({"pattern": "^(a+)+$"})", std::string(20000, 'a') + "b").ends_with("+$."));
}

TEST_CASE("a check that would take too long is refused") {
  const std::string refusal = "The arguments are too large to check against the schema.";
  CHECK(verdict(R"({"pattern": "a"})", std::string(1 << 20, 'a')) == refusal);
  const Json nested = Json::parse(std::string(60, '[') + std::string(60, ']'));
  const std::string self = R"({"items": {"$ref": "#/properties/a"}})";
  CHECK(verdict(R"({"allOf": [)" + self + "," + self + "]}", nested) == refusal);
}

}  // namespace
}  // namespace sandcell::server
