#include "runner/sandbox/guest_setup.hpp"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <stdexcept>
#include <string_view>

#include "os/descriptor_limit.hpp"
#include "runner/sandbox/network/proxy_environment.hpp"

namespace sandcell::runner {
namespace {

// Lets a new kernel stand in for an old one.
std::uint32_t max_landlock_abi() {
  const char* setting = std::getenv("SANDCELL_MAX_LANDLOCK_ABI");
  if (setting == nullptr || *setting == '\0') return UINT32_MAX;
  const std::string_view text = setting;
  std::uint32_t abi = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), abi);
  if (error != std::errc() || end != text.end()) {
    throw std::runtime_error("SANDCELL_MAX_LANDLOCK_ABI must be a whole number, or unset");
  }
  return abi;
}

}  // namespace

wire::Setup guest_setup(const policy::Policy& policy, const PreparedLaunch& launch,
                        const Storage& storage) {
  wire::Setup setup{launch.working_directory(), os::inherited_descriptor_limit()};
  if (!policy.enforced) return setup;

  std::vector<std::string> private_paths{storage.paths().temporary, storage.paths().home};
  private_paths.insert(private_paths.end(), launch.memory_paths().begin(),
                       launch.memory_paths().end());
  setup.confinement = wire::Confinement{
      .writable_paths = {launch.writable_roots().begin(), launch.writable_roots().end()},
      .private_paths = std::move(private_paths),
      .private_network = policy.network != policy::Network::enabled,
      .max_landlock_abi = max_landlock_abi(),
      .all_host_sockets = policy.unix_sockets.all,
      .host_sockets = policy.unix_sockets.paths};
  if (has_proxy(policy)) setup.confinement->proxy_port = proxy_port(policy);
  return setup;
}

}  // namespace sandcell::runner
