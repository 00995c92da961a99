#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "policy/policy.hpp"
#include "runner/sandbox/storage.hpp"

// The certificates that sandboxed code trusts when the proxy ends TLS for some hosts.
namespace sandcell::runner {

bool needs_trust_bundle(const policy::Policy& policy);

std::filesystem::path bundle_in(const StoragePaths& storage);

// The system's own bundles, without links. Ours is mounted over them, for programs that heed no
// variable, such as older versions of R's curl package. Empty if the policy needs no bundle.
std::set<std::filesystem::path> bundles_to_cover(const policy::Policy& policy);

// Writes the roots that the user or the system trusts, and the proxy's `authority`.
void write_trust_bundle(const policy::Policy& policy, const Storage& storage,
                        const std::string& authority);

void announce_trust_bundle(const StoragePaths& storage, policy::Environment& environment);

}  // namespace sandcell::runner
