#include "protocol/http_binding.hpp"

#include "catch.hpp"

namespace sandcell::protocol {
namespace {

constexpr std::string_view ping = R"({"jsonrpc":"2.0","id":1,"method":"ping"})";
constexpr std::string_view stateless_call = R"({"jsonrpc":"2.0","id":1,"method":"tools/call",
  "params":{"name":"é","_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",
  "io.modelcontextprotocol/clientCapabilities":{}}}})";

int status_of(const McpHeaders& headers, std::string_view body) {
  const auto refusal = http_refusal(headers, parse(body));
  return refusal ? refusal->status : 200;
}

TEST_CASE("Either the header or the body makes a request stateless") {
  CHECK(is_stateless({"2026-07-28"}, parse(ping)));
  CHECK(is_stateless({}, parse(stateless_call)));
  CHECK_FALSE(is_stateless({"2025-11-25"}, parse(ping)));
}

TEST_CASE("A tool's name may come in base64, but must be the body's") {
  CHECK(status_of({"2026-07-28", "tools/call", "=?base64?w6k=?="}, stateless_call) == 200);
  CHECK(status_of({"2026-07-28", "tools/call", "=?base64?ZQ==?="}, stateless_call) == 400);
}

TEST_CASE("An unknown version header is refused, except while the version is negotiated") {
  CHECK(status_of({"2099-01-01"}, ping) == 400);
  CHECK(status_of({"2099-01-01"}, R"({"jsonrpc":"2.0","id":1,"method":"initialize",
                                      "params":{"protocolVersion":"2099-01-01"}})") == 200);
}

TEST_CASE("A body of any shape is refused without a throw") {
  for (const char* body : {"", "7", "[]", R"({"params":7})", R"({"params":{"_meta":[]}})"}) {
    CHECK(status_of({}, body) == 400);
  }
}

}  // namespace
}  // namespace sandcell::protocol
