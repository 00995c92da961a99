#include "server/transport/http/access/tenants.hpp"

#include <strings.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "os/loop/log.hpp"
#include "server/transport/http/access/site.hpp"
#include "server/transport/http/access/token_source.hpp"

namespace sandcell::server {
namespace {

// Empty, which no token is, for any other scheme.
std::string_view bearer_secret(std::string_view authorization) {
  constexpr std::string_view scheme = "Bearer ";
  if (authorization.size() < scheme.size() ||
      ::strncasecmp(authorization.data(), scheme.data(), scheme.size()) != 0) {
    return {};
  }
  const std::size_t start = authorization.find_first_not_of(' ', scheme.size());
  return start == std::string_view::npos ? std::string_view() : authorization.substr(start);
}

void warn_of_exposure(const HttpOptions& options) {
  if (is_loopback(options.host)) return;
  if (options.no_auth) {
    os::log_warning("--no-auth with --host " + options.host +
                    ": ANYONE WHO CAN REACH THIS PORT CAN RUN CODE ON THIS MACHINE. Drop "
                    "--no-auth, or listen on 127.0.0.1");
  } else if (!options.tls_certificate) {
    os::log_warning("--host " + options.host +
                    " without TLS sends tokens in clear text. Use --tls-cert and --tls-key, or a "
                    "proxy that adds TLS");
  }
}

// The file itself is always masked. But a copy beside it is not, and a mask that is lost when the
// file is replaced takes a moment to put back.
void warn_if_in_sight(const std::optional<std::string>& file, const policy::Policy& policy) {
  if (!file) return;
  const auto directory =
      std::filesystem::weakly_canonical(std::filesystem::absolute(*file)).parent_path();
  if (policy.files.decide(directory).access == policy::Access::none) return;
  os::log_warning("sandboxes can see the directory of " + *file +
                  ", so replacing the file exposes it for a moment: keep it in a directory that "
                  "they cannot see");
}

void warn_of_leaks(const HttpOptions& options, const Tenant& tenant) {
  if (!tenant.launch().settings.sandbox.enabled) {
    os::log_warning("the sandbox is off, so code can read every token and every session's files");
    return;
  }
  const auto setup = tenant.setup_for({});
  warn_if_in_sight(options.token_file, *setup->policy);
  warn_if_in_sight(options.tls_key, *setup->policy);
}

}  // namespace

Tenants::Tenants(HttpOptions options, std::shared_ptr<const Launch> launch, OnRemoved on_removed)
    : options_(std::move(options)), launch_(std::move(launch)), on_removed_(std::move(on_removed)) {
  if (options_.no_auth) {
    admit({"anonymous", Fingerprint("")});
  } else {
    for (const Token& token : load_tokens(options_, launch_->context)) admit(token);
  }
  if (members_.empty()) {
    throw std::runtime_error(options_.token_file.value_or("the token file") +
                             " holds no token. Add a line `NAME TOKEN`");
  }
  warn_of_exposure(options_);
  warn_of_leaks(options_, *members_.front().tenant);
}

std::shared_ptr<Tenant> Tenants::find(std::string_view authorization) const {
  if (options_.no_auth) return members_.front().tenant;
  const Fingerprint offered(bearer_secret(authorization));
  std::shared_ptr<Tenant> found;
  for (const Member& member : members_) {
    if (member.token.fingerprint == offered) found = member.tenant;
  }
  return found;
}

// A file without tokens is not a mistake here: the last one must be revocable too.
void Tenants::reload() {
  if (options_.no_auth) return;
  std::vector<Token> tokens;
  try {
    tokens = load_tokens(options_, launch_->context);
  } catch (const std::exception& error) {
    os::log_error(std::string("tokens not reloaded, so the old ones still work: ") + error.what());
    return;
  }
  // Revoked first, so that a new token which cannot be served keeps no old one alive.
  for (const Member& member : std::exchange(members_, {})) {
    if (std::ranges::find(tokens, member.token) != tokens.end()) {
      members_.push_back(member);
      continue;
    }
    member.tenant->close();
    if (on_removed_) on_removed_(member.tenant);
    os::log_info("revoked token=" + member.token.name);
  }
  for (const Token& token : tokens) {
    try {
      admit(token);
    } catch (const std::exception& error) {
      os::log_error("not admitted token=" + token.name + ": " + error.what());
    }
  }
  os::log_info("tokens reloaded: " + std::to_string(members_.size()) + " in use");
}

void Tenants::close_all() {
  for (const Member& member : members_) member.tenant->close();
}

void Tenants::admit(const Token& token) {
  if (std::ranges::find(members_, token, &Member::token) != members_.end()) return;
  members_.push_back({token, std::make_shared<Tenant>(launch_, token.name)});
}

}  // namespace sandcell::server
