#include "runner/sandbox/launch_plan.hpp"

#include <algorithm>
#include <map>

#include "catch.hpp"
#include "policy/random_rules.hpp"

using namespace sandcell::policy;
using namespace sandcell::runner;
using namespace sandcell::test;
namespace fs = std::filesystem;

namespace {

LaunchPlan plan(const Policy& policy, const std::map<fs::path, FileKind>& kinds = {}) {
  const StoragePaths storage{"/s/tmp", "/s/home", "/s/results", "/s/runtime", "/s/unreadable"};
  return plan_launch(policy, storage, "/bin/guest", [&](const fs::path& path) {
    return kinds.contains(path) ? kinds.at(path) : FileKind::directory;
  });
}

Policy with(const std::vector<FileRule>& rules) {
  return {.working_directory = "/", .files = on_host_baseline(rules)};
}

// As in the kernel, the last mount at or above a path covers all earlier ones.
const Mount& covering(const LaunchPlan& plan, const fs::path& path) {
  return *std::find_if(plan.mounts.rbegin(), plan.mounts.rend(), [&](const Mount& mount) {
    return mount.kind != Mount::Kind::directory && is_within(path, mount.path);
  });
}

Access access(const LaunchPlan& plan, const fs::path& path) {
  const Mount::Kind kind = covering(plan, path).kind;
  if (kind == Mount::Kind::writable) return Access::write;
  return kind == Mount::Kind::read_only ? Access::read : Access::none;
}

bool can_be_renamed(const LaunchPlan& plan, const fs::path& path) {
  return covering(plan, path).path != path && access(plan, path) == Access::write;
}

}  // namespace

TEST_CASE("the mounts give what the rules say, and no restricted path can be moved away") {
  std::mt19937 random(3);
  const auto paths = small_tree("/");
  for (int round = 0; round < 150; ++round) {
    const Policy policy = with(random_rules(random, paths));
    const LaunchPlan planned = plan(policy);
    for (const fs::path& path : paths) {
      const Access allowed = policy.files.decide(path).access;
      REQUIRE(access(planned, path) == allowed);
      if (allowed == Access::write) continue;
      for (fs::path above = path; above != "/"; above = above.parent_path()) {
        REQUIRE_FALSE(can_be_renamed(planned, above));
      }
    }
  }
}

TEST_CASE("whatever is absent, nothing is writable beyond the rules or mounted on thin air") {
  std::mt19937 random(4);
  const auto paths = small_tree("/");
  for (int round = 0; round < 150; ++round) {
    const Policy policy = with(random_rules(random, paths));
    const fs::path& absent = paths[1 + random() % 12];
    const LaunchPlan planned = plan(policy, {{absent, FileKind::absent}});
    for (const fs::path& path : paths) {
      if (access(planned, path) == Access::write) {
        REQUIRE(policy.files.decide(path).access == Access::write);
      }
      if (is_within(path, absent) && covering(planned, path).path == path) {
        REQUIRE(std::ranges::count(planned.placeholders, path) == 1);
      }
    }
  }
}

TEST_CASE("a rule that changes nothing costs no mount") {
  CHECK(plan(with({{"/data", Access::read}})).mounts.size() == plan(with({})).mounts.size());
}

TEST_CASE("the guest is readable, and never writable, under every policy") {
  const Access around = GENERATE(Access::none, Access::read, Access::write);
  CHECK(access(plan(with({{"/bin", around}})), "/bin/guest") == Access::read);
}

TEST_CASE("a rule's path that has become a link stops the launch") {
  CHECK_THROWS(plan(with({{"/a/out", Access::write}}), {{"/a", FileKind::link}}));
}

TEST_CASE("a file that stands where a protected path's parent would be stays there") {
  const LaunchPlan planned =
      plan(with({{"/w", Access::write}, {"/w/f/key", Access::none}}), {{"/w/f", FileKind::file}});
  CHECK_FALSE(can_be_renamed(planned, "/w/f"));
  CHECK(planned.placeholders.empty());
}

TEST_CASE("caches move into the session unless they can be written where they are") {
  Policy policy = with({{"/w", Access::write}});
  policy.environment = {{"HOME", "/h"}, {"NUMBA_CACHE_DIR", "/w/numba"}, {"TMP", "/tmp"}};
  const Environment environment = plan(policy).environment;
  CHECK(environment.at("XDG_CACHE_HOME") == "/s/home/.cache");
  CHECK(environment.at("NUMBA_CACHE_DIR") == "/w/numba");
  CHECK(environment.at("TMP") == "/s/tmp");
  CHECK(environment.at("HOME") == "/h");
}

TEST_CASE("without a sandbox the plan only supplies a missing locale") {
  Policy policy{.enforced = false};
  CHECK(plan(policy).mounts.empty());
  CHECK(plan(policy).environment == Environment{{"LANG", "C.UTF-8"}});
  policy.environment = {{"LANG", "de_DE.UTF-8"}};
  CHECK(plan(policy).environment == policy.environment);
}
