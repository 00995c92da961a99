#include "policy/make_policy.hpp"

#include "catch.hpp"
#include "policy/scratch.hpp"

using namespace sandcell::policy;
namespace fs = std::filesystem;

namespace {

struct Making : sandcell::test::Scratch {
  MadePolicy made() const { return make_policy(settings, context, interpreters); }
  Access access(const fs::path& path) const {
    return made().policy.files.decide(project / path).access;
  }
  bool warns(const std::string& part) const {
    const auto warnings = made().warnings;
    return warnings.size() == 1 && warnings[0].find(part) != std::string::npos;
  }

  SandboxSettings settings;
  std::vector<fs::path> interpreters;
};

}  // namespace

TEST_CASE_METHOD(Making, "by default the host is readable and nothing is writable") {
  CHECK(access("data.csv") == Access::read);
  CHECK(access("/tmp") == Access::read);
  CHECK(made().warnings.empty());
}

TEST_CASE_METHOD(Making, "paths may be relative, start at home, or pass through links") {
  fs::create_directory_symlink(outside, project / "link");
  fs::create_directory_symlink(outside, project / "../beside");
  settings.read_write = {{"~/"}, {"./../beside/"}};
  settings.deny = {{"link/../home/./key"}, {"~other"}};
  CHECK(access(home / "notes") == Access::write);
  CHECK(access(outside / "notes") == Access::write);
  CHECK(access(home / "key") == Access::none);
  CHECK(access("~other") == Access::none);
}

TEST_CASE_METHOD(Making, "a rule that names no path is an error") {
  context.home.reset();
  settings.deny = {{GENERATE("", "~/.ssh")}};
  CHECK_THROWS_AS(made(), std::runtime_error);
}

TEST_CASE_METHOD(Making, "a grant for an absent path, or a loop of links, is skipped") {
  fs::create_symlink("loop", project / "loop");
  settings.read_write = {{GENERATE("absent", "loop"), {"", "--writable-root"}}};
  CHECK(warns("--writable-root"));
  CHECK(access(settings.read_write[0].path) == Access::read);
}

TEST_CASE_METHOD(Making, "metadata beneath a writable root is read-only until it is granted") {
  settings.read_write = {{"."}};
  for (const char* name : {".git", ".agents", ".codex", ".aws"})
    CHECK(access(name) == Access::read);
  CHECK(access(".claude") == Access::write);
  file(".git/config");
  settings.read_write.push_back({".git"});
  CHECK(access(".git/config") == Access::write);
}

TEST_CASE_METHOD(Making, "what a .git file points to is protected, but never revealed") {
  file(".git", "gitdir: main/worktrees/one\r\n");
  file("main/worktrees/one/commondir", "../..\n");
  settings.read_write = {{"."}};
  CHECK(access("main/hooks") == Access::read);
  settings.deny = {{"main"}};
  CHECK(access("main/worktrees/one") == Access::none);
}

TEST_CASE_METHOD(Making, "the workspace profile also protects the client's files") {
  settings.profile = Profile::workspace;
  CHECK(access("plot.png") == Access::write);
  CHECK(access(".claude") == Access::read);
  CHECK(access(".mcp.json") == Access::write);
  file(".mcp.json");
  CHECK(access(".mcp.json") == Access::read);
}

TEST_CASE_METHOD(Making, "a workspace that holds the home directory stays read-only") {
  settings.profile = Profile::workspace;
  settings.read_write = {{outside}};
  for (const fs::path& directory : {home, root, fs::path("/")}) {
    context.directory = directory;
    CHECK(warns("home directory"));
    CHECK(access(directory) == Access::read);
    CHECK(access(outside) == Access::write);
  }
}

TEST_CASE_METHOD(Making, "without a home, the workspace profile grants nothing relative") {
  context.home.reset();
  settings.profile = Profile::workspace;
  settings.read_write = {{"."}};
  CHECK(made().warnings.size() == 2);
  CHECK(access("plot.png") == Access::read);
}

TEST_CASE_METHOD(Making, "a link that sandboxed code could have planted widens nothing") {
  fs::create_directory_symlink(outside, project / "out");
  settings.read_write = {{"."}};
  SECTION("as a write grant") {
    settings.read_write.push_back({"out"});
    CHECK(access(outside) == Access::read);
  }
  SECTION("as a read exception") {
    settings.deny = {{outside}};
    settings.read_only = {{"out"}};
    CHECK(access(outside) == Access::none);
  }
  SECTION("as an interpreter") {
    settings.baseline = Baseline::minimal;
    interpreters = {project / "out"};
    CHECK(access(outside) == Access::none);
  }
  CHECK(warns("could have made the link"));
}

TEST_CASE_METHOD(Making, "a restriction follows a link, which is then kept in place") {
  fs::create_directory_symlink(outside, project / "secrets");
  settings.read_write = {{"."}};
  settings.deny = {{"secrets"}};
  CHECK(access(outside) == Access::none);
  CHECK(made().policy.links.at(0).path == project / "secrets");
}

TEST_CASE_METHOD(Making, "only tempdir read_write grants the host's temporary directories") {
  context.environment["TEMP"] = outside;
  settings.tempdir = GENERATE(Tempdir::managed, Tempdir::read_only, Tempdir::read_write);
  const Access expected = settings.tempdir == Tempdir::read_write ? Access::write : Access::read;
  CHECK(access(fs::canonical("/tmp")) == expected);
  CHECK(access(outside / ".git") == expected);
}

TEST_CASE_METHOD(Making, "the minimal baseline shows little and cleans the environment") {
  settings.baseline = Baseline::minimal;
  interpreters = {outside};
  context.environment["API_KEY"] = "fake";
  for (const char* path : {"/usr/bin", "/etc/passwd", "data"}) CHECK(access(path) == Access::read);
  CHECK(access(outside) == Access::read);
  CHECK(access(home) == Access::none);
  CHECK(access("/etc/shadow") == Access::none);
  CHECK(made().policy.environment == Environment{{"PATH", "/usr/bin:/bin"}});
}

TEST_CASE_METHOD(Making, "no setting reveals our own state or token") {
  context.environment["XDG_STATE_HOME"] = outside;
  context.environment["SANDCELL_TOKEN"] = "fake";
  const fs::path token = file(outside / "sandcell/token");
  settings.read_write = {{token}, {token.parent_path()}, {LaunchContext::private_root()}};
  CHECK(access(token) == Access::none);
  CHECK(access(home / ".local/state/sandcell") == Access::none);
  CHECK(access(LaunchContext::private_root()) == Access::none);
  CHECK_FALSE(made().policy.environment.contains("SANDCELL_TOKEN"));
}
