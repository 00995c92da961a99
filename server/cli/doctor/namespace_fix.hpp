#pragma once

#include <filesystem>
#include <string>

namespace sandcell::server {

// What on this machine can forbid user namespaces.
struct NamespaceFacts {
  bool none_allowed = false;        // user.max_user_namespaces is 0.
  bool only_for_root = false;       // kernel.unprivileged_userns_clone is 0.
  bool apparmor_restricts = false;  // kernel.apparmor_restrict_unprivileged_userns is 1.
  bool in_container = false;

  static NamespaceFacts of_this_machine();
};

// The commands that would allow them. Empty if no fact explains a failure.
std::string namespace_fix(const NamespaceFacts& facts, const std::filesystem::path& bubblewrap,
                          const std::filesystem::path& sandcell);

}  // namespace sandcell::server
