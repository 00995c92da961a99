#include "runner/sandbox/bubblewrap.hpp"

#include "catch.hpp"
#include "policy/make_policy.hpp"
#include "policy/scratch.hpp"

using namespace sandcell;
using namespace sandcell::policy;
using namespace sandcell::runner;
using sandcell::test::Scratch;
namespace fs = std::filesystem;

TEST_CASE_METHOD(Scratch, "bubblewrap is not taken from where sandboxed code can write") {
  for (const fs::path& directory : {project, outside, home}) {
    fs::permissions(file(directory / "bwrap"), fs::perms::owner_all);
  }
  const Policy policy = make_policy({.read_write = {{outside}}}, context).policy;
  const std::string unsafe = ".:" + project.string() + ":" + outside.string();
  CHECK_THROWS(find_bubblewrap(policy, unsafe));
  CHECK(find_bubblewrap(policy, unsafe + ":" + home.string()) == home / "bwrap");
}

TEST_CASE("/proc is inherited only where a container has covered part of it") {
  const std::string usual =
      "26 32 0:24 / /proc rw - proc proc rw\n"
      "40 26 0:33 / /proc/sys/fs/binfmt_misc rw - autofs systemd-1 rw\n";
  CHECK(available_proc(usual) == Proc::fresh);
  CHECK(available_proc(usual + "41 26 0:5 /null /proc/kcore rw - tmpfs tmpfs rw\n") ==
        Proc::inherited);
  CHECK(available_proc(usual + "41 26 0:5 /null /proc/kcore rw - tmpfs tmpfs rw\n" +
                       "42 32 0:25 / /run/proc rw - proc proc rw\n") == Proc::fresh);
  CHECK(available_proc("26 32 0:24 / /proc ro - proc proc rw\n") == Proc::inherited);
}
