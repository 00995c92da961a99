#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "policy/network/decide_host.hpp"
#include "policy/policy.hpp"

// Why the policy allows or refuses something, in the words of `explain` and the [sandbox notice.
namespace sandcell::policy {

struct Explanation {
  bool allowed = false;
  std::string action;   // "writing ./out.csv"
  std::string rule;     // "the read_only profile (config.yaml:2)"
  std::string instead;  // What code can do by itself: "Write under $TMPDIR". May be empty.
  std::string change;   // What the user can do: "set sandbox.profile=workspace". May be empty.

  bool operator==(const Explanation&) const = default;
};

// "RULE (config.yaml:2)", or the rule alone if it is a default.
std::string with_source(const std::string& rule, const Origin& origin);

// The minimal baseline puts an empty, writable /tmp in place of the host's.
bool is_in_private_tmp(const Policy& policy, const std::filesystem::path& path);

// `path` is absolute. Its links are followed as far as the sandbox can see them, so the answer
// tells nothing of what a denied place holds. `wanted` is read or write, or nothing where a
// failure does not show which was tried.
Explanation explain_file(const Policy& policy, const std::filesystem::path& path,
                         std::optional<Access> wanted);

// Leaves the action to the caller.
Explanation explain_decision(const HostDecision& decision);

// Without a host, says why the network is restricted.
Explanation explain_connection(const Policy& policy, const std::optional<Host>& host);

// For a Unix socket that was made outside the sandbox.
Explanation explain_socket(const Policy& policy, const std::filesystem::path& path);

Explanation explain_variable(const Policy& policy, const std::string& name);

// For the model, of a refusal: "sandbox: ACTION was refused by RULE. INSTEAD, or ask the user ...".
std::string as_notice(const Explanation& refusal);

// For the user: "allowed: ..." or "denied: ...".
std::string as_answer(const Explanation& explanation);

}  // namespace sandcell::policy
