#include "server/placement/launcher_command.hpp"

#include "catch.hpp"

namespace sandcell::server {
namespace {

using Words = std::vector<std::string>;

Launcher launcher_of(Words words) {
  const policy::LaunchContext context{"/nowhere", {{"PATH", "/usr/bin:/bin"}}};
  const Launch launch = load_launch({.no_global = true, .no_project = true}, context);
  words.insert(words.begin(), "/usr/bin/env");
  return {{"far", std::move(words), "/opt/a b"}, launch, {.working_directory = "/nowhere"}};
}

TEST_CASE("the command is quoted once for each ssh that it passes through") {
  CHECK(launcher_of({"srun"}).serve().words.at(2) == "/opt/a b");
  CHECK(launcher_of({"/usr/bin/ssh", "a"}).serve().words.at(3) == "'/opt/a b'");
  CHECK(launcher_of({"ssh", "a", "ssh", "b"}).serve().words.at(5) == R"(''"'"'/opt/a b'"'"'')");
}

TEST_CASE("a command of the scheduler runs where srun does") {
  CHECK_FALSE(launcher_of({"ssh", "a"}).beside_srun({"squeue"}));
  const auto command = launcher_of({"ssh", "a", "/opt/srun", "-N1"}).beside_srun({"squeue", "%r"});
  CHECK(command.value_or(HostCommand()).words ==
        Words{"/usr/bin/env", "ssh", "a", "/opt/squeue", "'%r'"});
}

}  // namespace
}  // namespace sandcell::server
