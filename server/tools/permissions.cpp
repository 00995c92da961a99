#include "server/tools/permissions.hpp"

#include "os/loop/log.hpp"

namespace sandcell::server {
namespace {

Permissions read_permissions(const protocol::Json& meta, const policy::LaunchContext& context) {
  for (const char* key : codex_keys) {
    if (!meta.contains(key)) continue;
    try {
      return {policy::parse_codex_state(meta[key], context), "", {{key, meta[key]}}};
    } catch (const policy::UnusableMetadata& error) {
      return {std::nullopt,
              std::string("Codex's permissions cannot be used: ") + error.what(),
              {{key, meta[key]}}};
    }
  }
  return {};
}

}  // namespace

const Permissions& PermissionLock::admit(const protocol::Json& meta,
                                         const policy::LaunchContext& context,
                                         const std::string& fallback) {
  const Permissions offered = read_permissions(meta, context);
  if (!first_) first_ = offered;
  if (!offered.problem.empty() && first_->codex) {
    const std::string message = offered.problem + ". Reconnect to apply the fallback profile";
    os::log_warning(message);
    throw std::runtime_error(message + ". Nothing ran.");
  }
  if (offered.codex && offered.codex != first_->codex) {
    throw std::runtime_error(
        "Codex's permissions have changed since this connection's first call. Nothing ran. "
        "Reconnect the sandcell server to apply the new ones.");
  }
  if (!offered.problem.empty()) {
    os::log_warning(offered.problem + ". Using the " + fallback + " profile.");
  }
  return *first_;
}

}  // namespace sandcell::server
