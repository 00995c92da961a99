#include "protocol/reply.hpp"

#include <string>

#include "catch.hpp"
#include "protocol/base64.hpp"

namespace sandcell::protocol {
namespace {

Id one() { return Id::from(1).value(); }

std::string base64(std::string_view bytes) {
  std::string out;
  append_base64(out, bytes);
  return out;
}

TEST_CASE("Base64 pads every length and takes every byte") {
  CHECK(base64("").empty());
  CHECK(base64("f") == "Zg==");
  CHECK(base64("fo") == "Zm8=");
  CHECK(base64("foobar") == "Zm9vYmFy");
  CHECK(base64(std::string("\xff\xfe\x00\xfb", 4)) == "//4A+w==");
}

TEST_CASE("A result keeps text and images in order, on one line of valid UTF-8") {
  const std::string line =
      call_reply(one(), Revision::v2025_06_18, {{Text{"a\n\xff"}, Png{"foo"}}, true});
  CHECK(line.find('\n') == std::string::npos);
  CHECK(Json::parse(line)["result"].dump() == Json::parse(R"({"isError":true,"content":[
      {"type":"text","text":"a\n\ufffd"},{"type":"image","mimeType":"image/png","data":"Zm9v"}]})")
                                                  .dump());
}

TEST_CASE("Annotations are listed from the revision that introduced them") {
  const auto listed = [](Revision revision) {
    const std::vector<ToolDefinition> tools{
        {"t", "", Json::object(), ToolAnnotations{.read_only = true}}};
    return Json::parse(list_reply(one(), revision, tools))["result"]["tools"][0];
  };
  CHECK(!listed(Revision::v2024_11_05).contains("annotations"));
  CHECK(listed(Revision::v2025_03_26)["annotations"]["readOnlyHint"].get<bool>());
}

TEST_CASE("Both ways to begin announce the experimental capabilities") {
  const ServerDescription server{"1", "Use it.", {"a/b"}};
  for (const auto& line :
       {initialize_reply(one(), assumed_revision, server), discover_reply(one(), server)}) {
    CHECK(Json::parse(line)["result"]["capabilities"].dump() ==
          R"({"experimental":{"a/b":{}},"tools":{}})");
  }
}

TEST_CASE("An unknown id is null in older revisions and left out in newer ones") {
  const Error error{ErrorCode::parse_error, "no"};
  CHECK(Json::parse(error_reply({}, Revision::v2025_06_18, error)).at("id").is_null());
  CHECK(!Json::parse(error_reply({}, Revision::v2025_11_25, error)).contains("id"));
}

}  // namespace
}  // namespace sandcell::protocol
