#include "policy/file_rules.hpp"

#include <algorithm>
#include <set>

#include "catch.hpp"
#include "policy/random_rules.hpp"

using namespace sandcell::policy;
using namespace sandcell::test;

namespace {

// The precedence rules, as the manual states them.
Access expected(const std::vector<FileRule>& rules, const std::filesystem::path& path) {
  std::set<Access> here;
  for (const FileRule& rule : rules) {
    if (rule.path == path) here.insert(rule.access);
  }
  for (const Access access : {Access::none, Access::write, Access::read}) {
    if (here.contains(access)) return access;
  }
  return path == "/" ? Access::read : expected(rules, path.parent_path());
}

}  // namespace

TEST_CASE("the most specific rule wins, then deny, write and read, in any order") {
  std::mt19937 random(1);
  const auto paths = small_tree("/");
  for (int round = 0; round < 100; ++round) {
    const auto list = random_rules(random, paths);
    const FileRules rules = on_host_baseline(list);
    for (const auto& path : paths) REQUIRE(rules.decide(path).access == expected(list, path));
  }
}

TEST_CASE("an intersection allows exactly what both sides allow") {
  std::mt19937 random(2);
  const auto paths = small_tree("/");
  for (int round = 0; round < 100; ++round) {
    const FileRules one = on_host_baseline(random_rules(random, paths));
    FileRules other = on_host_baseline(random_rules(random, paths));
    other.add({"/ab/a", Access::none, {}, Rank::mandatory});
    const FileRules both = intersect(one, other);
    for (const auto& path : paths) {
      REQUIRE(both.decide(path).access ==
              std::min(one.decide(path).access, other.decide(path).access));
    }
  }
}

TEST_CASE("a built-in denial gives way to an explicit grant, which is then named") {
  FileRules rules;
  rules.add({"/key", Access::read, {"sandbox.filesystem.read_only", "config.yaml:4"}});
  rules.add({"/key", Access::none, {}, Rank::built_in});
  CHECK(rules.decide("/key").access == Access::read);
  CHECK(rules.decide("/key").origin.source == "config.yaml:4");
  CHECK(rules.decide("/keys").access == Access::none);
}

TEST_CASE("no rule lifts a mandatory denial, at its path or beneath it") {
  const FileRules rules = on_host_baseline({{"/own", Access::write},
                                            {"/own", Access::none, {}, Rank::mandatory},
                                            {"/own/token", Access::read}});
  CHECK(rules.decide("/own/token").access == Access::none);
  CHECK(rules.list().size() == 2);
}
