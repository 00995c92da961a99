#pragma once

#include <array>
#include <optional>
#include <string>

#include "policy/codex.hpp"
#include "protocol/tool.hpp"

namespace sandcell::server {

inline constexpr std::array codex_keys{"codex/sandbox-state", "codex/sandbox-state-meta"};

// What a client says that its own code may do.
struct Permissions {
  std::optional<policy::CodexPermissions> codex;     // Nothing if it said nothing usable.
  std::string problem;                               // Why what it said cannot be used.
  protocol::Json stated = protocol::Json::object();  // As it came in _meta, for a placement.
};

// One connection's permissions. Its first call decides them for good.
class PermissionLock {
 public:
  // Takes note of a call's _meta. Throws std::runtime_error if the call must not run.
  const Permissions& admit(const protocol::Json& meta, const policy::LaunchContext& context,
                           const std::string& fallback);

 private:
  std::optional<Permissions> first_;
};

}  // namespace sandcell::server
