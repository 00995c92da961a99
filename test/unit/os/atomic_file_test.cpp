#include "os/atomic_file.hpp"

#include "catch.hpp"
#include "os/file.hpp"
#include "policy/scratch.hpp"

namespace fs = std::filesystem;
using namespace sandcell;

TEST_CASE("a new file gets the given mode and its directories") {
  const test::Scratch scratch;
  const fs::path path = scratch.home / "a/b/file";
  os::replace_file(path, "new", 0600);
  CHECK(os::read_file(path, 99) == "new");
  CHECK(fs::status(path).permissions() == fs::perms{0600});
}

TEST_CASE("a replaced file keeps its mode, and its reader keeps the old contents") {
  const test::Scratch scratch;
  const fs::path path = scratch.file("file", "old");
  fs::permissions(path, fs::perms{0640});
  std::ifstream reader(path);
  os::replace_file(path, "new", 0600);
  std::string seen;
  reader >> seen;
  CHECK(seen == "old");
  CHECK(os::read_file(path, 99) == "new");
  CHECK(fs::status(path).permissions() == fs::perms{0640});
  CHECK(std::distance(fs::directory_iterator(scratch.project), {}) == 1);
}

TEST_CASE("replacing a link writes its target, present or not") {
  const test::Scratch scratch;
  fs::create_symlink("../outside/target", scratch.home / "link");
  for (const std::string text : {"first", "second"}) {
    os::replace_file(scratch.home / "link", text, 0600);
    CHECK(fs::is_symlink(scratch.home / "link"));
    CHECK(os::read_file(scratch.outside / "target", 99) == text);
  }
}

TEST_CASE("a directory or a loop of links is not replaced") {
  const test::Scratch scratch;
  fs::create_symlink("loop", scratch.home / "loop");
  CHECK_THROWS_AS(os::replace_file(scratch.home / "loop", "", 0600), std::system_error);
  CHECK_THROWS_AS(os::replace_file(scratch.project, "", 0600), std::system_error);
}
