#include "server/cli/doctor/namespace_fix.hpp"

#include "catch.hpp"

namespace sandcell::server {
namespace {

bool fix_has(const NamespaceFacts& facts, const char* text) {
  return namespace_fix(facts, "/usr/bin/bwrap", "/opt/my tools/sandcell").find(text) !=
         std::string::npos;
}

TEST_CASE("AppArmor's restriction gets a profile for both programs, where they are installed") {
  const NamespaceFacts facts{.apparmor_restricts = true};
  CHECK(fix_has(facts, "\"/usr/bin/bwrap\" flags=(unconfined) {\n  userns,\n}"));
  CHECK(fix_has(facts, "\"/opt/my tools/sandcell\" flags=(unconfined) {\n  userns,\n}"));
  CHECK(fix_has(facts, "\nEND\nsudo apparmor_parser"));
  CHECK_FALSE(fix_has(facts, "docker"));
}

TEST_CASE("A container gets its options, and a sysctl is left to its host") {
  CHECK(fix_has({.in_container = true}, "--security-opt seccomp=unconfined"));
  CHECK_FALSE(fix_has({.in_container = true}, "sysctl"));
  CHECK(fix_has({.only_for_root = true, .in_container = true}, "On the container's host"));
}

}  // namespace
}  // namespace sandcell::server
