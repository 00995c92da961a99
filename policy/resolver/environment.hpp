#pragma once

#include "policy/launch_context.hpp"
#include "policy/resolver/user_files.hpp"
#include "policy/sandbox_settings.hpp"

namespace sandcell::policy {

// What the resolver inherits, less the workers' injected credentials and every tainted path, with
// `resolver.environment` on top. The logins of package sources stay, even under hide_secrets.
Environment resolver_environment(const SandboxSettings& resolver, const ProxySettings& of_workers,
                                 const Environment& launch, const UserFiles& files);

}  // namespace sandcell::policy
