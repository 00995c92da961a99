#include "server/placement/dispatch.hpp"

#include "catch.hpp"
#include "protocol/reply.hpp"
#include "server/placement/unclaimed.hpp"
#include "server/tools/results.hpp"

namespace sandcell::server {
namespace {

using protocol::Json;
using runner::Outcome;

std::string on_the_wire(protocol::ToolResult result) {
  return protocol::call_reply(protocol::Id::from(1).value(), protocol::Revision::v2025_06_18,
                              std::move(result));
}

TEST_CASE("a result that has crossed the link is the one that was made") {
  const Outcome made{{runner::Printed{"\n"}, runner::Image{"\x89PNG"}, runner::Printed{"a\n\n"},
                      runner::Image{"2"}, runner::Printed{"b"}, runner::Notice{"done"}},
                     true};
  Json sent =
      Json::parse(on_the_wire(dispatch::with_preface({true, "one\ntwo\n"}, to_result(made))));
  const dispatch::Answer answer = dispatch::read_answer(sent);
  CHECK(answer.preface.busy);
  CHECK(answer.preface.entries == "one\ntwo\n");
  CHECK(on_the_wire(to_result(answer.outcome)) == on_the_wire(to_result(made)));
}

TEST_CASE("a malformed answer is refused") {
  for (const char* text : {"{}", R"({"result": {"content": []}})", R"({"error": 1})",
                           R"({"result": {"content": [{"text": "idle\n"}, {"type": "image"}]}})"}) {
    Json answer = Json::parse(text);
    CHECK_THROWS(dispatch::read_answer(answer));
  }
}

TEST_CASE("a request whose time is up is passed on with no wait") {
  const runner::Request request{.control = runner::Control::undo,
                                .cell = runner::Cell{policy::Language::r, "x"},
                                .timeout = std::chrono::milliseconds(-5)};
  CHECK(dispatch::to_arguments(request).dump() ==
        Json{{"timeout_ms", 0}, {"control", "undo"}, {"r", "x"}}.dump());
}

TEST_CASE("of many uncollected results, the first and the last are kept") {
  Unclaimed unclaimed;
  for (char letter = 'a'; letter <= 'z'; ++letter) unclaimed.keep({{runner::Printed{{letter}}}});
  const auto result = to_result(unclaimed.take());
  CHECK(std::get<protocol::Text>(result.content.at(0)).text ==
        "abcd\n[output cut: results that no call collected]\nxyz");
  CHECK(unclaimed.take().parts.empty());
}

}  // namespace
}  // namespace sandcell::server
