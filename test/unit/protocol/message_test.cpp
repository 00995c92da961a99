#include "protocol/message.hpp"

#include <string>

#include "catch.hpp"
#include "protocol/limits.hpp"

namespace sandcell::protocol {
namespace {

template <typename Kind>
Kind parse_as(const std::string& text) {
  return std::get<Kind>(std::get<Message>(parse(text).content));
}

std::string request(const std::string& method, const std::string& params) {
  return R"({"jsonrpc":"2.0","method":")" + method + R"(","params":)" + params + R"(,"id":7})";
}

// The envelope and the params are two of the levels.
std::string nested(std::size_t levels) {
  return request("ping",
                 R"({"a":)" + std::string(levels - 2, '[') + std::string(levels - 2, ']') + "}");
}

TEST_CASE("A tool call keeps its arguments, its _meta and its progress token") {
  const auto parsed = parse_as<Request>(request(
      "tools/call", R"({"name":"send","arguments":{"r":"1"},"_meta":{"progressToken":"t"}})"));
  const auto& tool = std::get<CallTool>(parsed.method);
  CHECK(parsed.id.json() == "7");
  CHECK(tool.call.name == "send");
  CHECK(tool.call.arguments.dump() == R"({"r":"1"})");
  CHECK(tool.call.meta.dump() == R"({"progressToken":"t"})");
  CHECK(tool.progress_token == Id::from("t"));
}

TEST_CASE("Arguments and _meta that are left out or null become empty objects") {
  const std::string params =
      GENERATE(R"({"name":"x"})", R"({"name":"x","arguments":null,"_meta":null})");
  const auto call =
      std::get<CallTool>(parse_as<Request>(request("tools/call", params)).method).call;
  CHECK(call.arguments.dump() == "{}");
  CHECK(call.meta.dump() == "{}");
}

TEST_CASE("The handshake agrees to a revision that has one, and otherwise offers the newest") {
  CHECK(negotiate("2024-11-05") == Revision::v2024_11_05);
  CHECK(negotiate("2025-06-18") == Revision::v2025_06_18);
  CHECK(negotiate("2026-07-28") == Revision::v2025_11_25);
  CHECK(negotiate("tomorrow") == Revision::v2025_11_25);
}

TEST_CASE("Responses and notifications that ask nothing are ignored") {
  const std::string text =
      GENERATE(R"({"jsonrpc":"2.0","id":1,"result":{}})", R"({"id":null,"error":{}})",
               R"({"jsonrpc":"2.0","method":"tools/call","params":{"name":"send"}})",
               R"({"jsonrpc":"2.0","method":"notifications/cancelled","params":3})");
  CHECK_NOTHROW(parse_as<Ignored>(text));
}

TEST_CASE("A number and a string are different ids") {
  const auto cancel = parse_as<Cancel>(
      R"({"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"1"}})");
  CHECK(cancel.id == Id::from("1"));
  CHECK(cancel.id != Id::from(1));
}

TEST_CASE("Nesting is allowed up to the limit, and refused under the request's id past it") {
  CHECK_NOTHROW(parse_as<Request>(nested(max_nesting)));
  const auto refused = parse_as<Invalid>(nested(max_nesting + 1));
  CHECK(refused.error.code == ErrorCode::invalid_request);
  CHECK(refused.id == Id::from(7));
}

TEST_CASE("Brackets and escaped quotes inside a string are not nesting") {
  CHECK_NOTHROW(
      parse_as<Request>(request("ping", R"({"a":"\\\")" + std::string(500, '[') + R"(\\"})")));
}

TEST_CASE("A message with too many values is refused before it is parsed") {
  std::string zeros;
  for (std::size_t i = 0; i < max_values; ++i) zeros += "0,";
  CHECK(parse_as<Invalid>(request("ping", R"({"a":[)" + zeros + "0]}")).id == Id::from(7));
}

TEST_CASE("Bad JSON is answered under an id only if the outermost object is whole and has one") {
  CHECK(parse_as<Invalid>(request("ping", R"({"id":1,"a":"\ud800"})")).id == Id::from(7));
  CHECK(parse_as<Invalid>(R"({ "id" : "a, }" , oops})").id == Id::from("a, }"));
  CHECK(!parse_as<Invalid>(R"({"id":7,"method":)").id);
  CHECK(!parse_as<Invalid>(R"({"params":{"id":7},oops})").id);
  CHECK(!parse_as<Invalid>(R"({"id":)" + std::string(1000, '7') + ",oops}").id);
}

TEST_CASE("An error repeats only the start of a long input") {
  const std::string noise(10'000, 'x');
  CHECK(parse_as<Invalid>('"' + noise).error.message.size() < 300);
  CHECK(parse_as<Invalid>(request(noise, "{}")).error.message.size() < 300);
}

TEST_CASE("Each member of a batch is judged alone, and none may change the revision") {
  const std::string modern =
      R"({"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}})";
  const auto batch =
      std::get<Batch>(parse("[" + request("ping", "{}") + ",1," +
                            request("initialize", R"({"protocolVersion":"2025-03-26"})") + "," +
                            request("tools/list", modern) + "]")
                          .content);
  REQUIRE(batch.size() == 4);
  CHECK(std::holds_alternative<Request>(batch[0]));
  for (std::size_t i = 1; i < 4; ++i) CHECK(std::holds_alternative<Invalid>(batch[i]));
}

}  // namespace
}  // namespace sandcell::protocol
