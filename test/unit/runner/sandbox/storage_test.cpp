#include "runner/sandbox/storage.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <optional>

#include "catch.hpp"
#include "os/file.hpp"
#include "policy/scratch.hpp"
#include "runner/sandbox/placeholders.hpp"
#include "runner/sandbox/remove_tree.hpp"
#include "runner/sandbox/runtime_files.hpp"

using namespace sandcell;
using namespace sandcell::runner;
using sandcell::test::Scratch;
namespace fs = std::filesystem;

TEST_CASE_METHOD(Scratch, "storage survives sweeps, and goes with its owner") {
  std::optional<Storage> storage;
  for (int round = 0; round < 20; ++round) {
    sweep_abandoned_storage(context);
    storage.emplace(context);
    finish_storage_removal();
    REQUIRE(fs::is_directory(storage->temporary()));
  }
  const fs::path directory = storage->temporary().parent_path();
  storage.reset();
  finish_storage_removal();
  CHECK_FALSE(fs::exists(directory));
}

TEST_CASE_METHOD(Scratch, "removal copes with depth and modes, and follows no link") {
  const fs::path kept = file(outside / "kept");
  fs::create_directory_symlink(outside, project / "link");
  os::Fd directory(::open(project.c_str(), O_RDONLY | O_CLOEXEC));
  for (int depth = 0; depth < 2500; ++depth) {  // Deeper than a path can name.
    ::mkdirat(directory.get(), "d", 0700);
    os::Fd child = os::checked(::openat(directory.get(), "d", O_RDONLY | O_CLOEXEC), "openat");
    if (depth > 0) ::fchmod(directory.get(), 0);
    directory = std::move(child);
  }
  directory.reset();
  remove_tree(project);
  CHECK_FALSE(fs::exists(project));
  CHECK(fs::exists(kept));
}

TEST_CASE_METHOD(Scratch, "unpacking again puts back what a cleaner took") {
  const std::vector<EmbeddedFile> files{{"python/a.py", "first"}, {"r/b.R", "second"}};
  unpack(files, project);
  fs::remove_all(project / "python");
  unpack(files, project);
  CHECK(os::read_file(project / "python/a.py", 100) == "first");
  CHECK(os::read_file(project / "r/b.R", 100) == "second");
}

TEST_CASE_METHOD(Scratch, "a placeholder stays until its last user has gone") {
  const std::vector<fs::path> paths{project / "a", project / "a/b"};
  std::optional<Placeholders> first(paths);
  std::optional<Placeholders> second(paths);
  first.reset();
  CHECK(fs::is_directory(project / "a/b"));
  second.reset();
  CHECK(fs::is_empty(project));
}

TEST_CASE_METHOD(Scratch, "the user's own directories are never taken for placeholders") {
  fs::create_directory(project / "empty");
  {
    const Placeholders held({project / "empty", project / "filled"});
    file("filled/config");
  }
  CHECK(fs::exists(project / "empty"));
  CHECK(fs::exists(project / "filled/config"));
}
