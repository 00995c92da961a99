#include "server/cli/clients/registrations.hpp"

#include "catch.hpp"
#include "policy/scratch.hpp"

using namespace sandcell;

TEST_CASE("the user's and the project's registrations are found, and other servers are not") {
  const test::Scratch scratch;
  scratch.file(scratch.home / ".claude.json", R"({"mcpServers": {"other": {"command": "x"}}})");
  scratch.file(".mcp.json",
               R"({"mcpServers": {"sandcell": {"command": "/a", "args": ["serve"]}}})");
  scratch.file(scratch.home / ".codex/config.toml", "mcp_servers.sandcell.command = '/b'");

  const auto found = server::find_registrations(scratch.context);
  REQUIRE(found.size() == 2);
  CHECK(found[0].client == "claude");
  CHECK(found[0].project);
  CHECK(found[0].arguments == std::vector<std::string>{"serve"});
  CHECK(found[1].client == "codex");
  CHECK_FALSE(found[1].project);
  CHECK(found[1].command == "/b");
}

TEST_CASE("a client's file or entry that cannot be read is listed with its problem") {
  const test::Scratch scratch;
  const auto file = scratch.file(".mcp.json", GENERATE("{broken", R"({"mcpServers": []})",
                                                       R"({"mcpServers": {"sandcell": 1}})"));
  const auto found = server::find_registrations(scratch.context);
  REQUIRE(found.size() == 1);
  CHECK(found[0].command.empty());
  CHECK(found[0].problem.starts_with(file.string()));
}
