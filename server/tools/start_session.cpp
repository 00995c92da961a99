#include "server/tools/start_session.hpp"

#include <algorithm>

#include "protocol/request.hpp"
#include "runner/sandbox/storage.hpp"
#include "runner/session/local_session.hpp"
#include "server/make_journal.hpp"
#include "server/placement/assignment.hpp"
#include "server/placement/placed_session.hpp"

namespace sandcell::server {

policy::Placement choose_placement(const Launch& launch, const std::string& name,
                                   const runner::Request& request) {
  const std::vector<policy::Placement>& placements = launch.settings.placements;
  const auto found = name.empty() ? placements.begin()
                                  : std::ranges::find(placements, name, &policy::Placement::name);
  if (found == placements.end() && !name.empty()) {
    std::string known;
    for (const auto& each : placements) known.append(known.empty() ? "" : ", ").append(each.name);
    throw std::runtime_error("unknown placement " + protocol::excerpt(name) +
                             ". The placements are " + known + ". Nothing ran.");
  }
  policy::Placement placement = found == placements.end() ? policy::Placement() : *found;
  if (placement.launcher.empty() && request.cell) {
    const policy::Language language = request.cell->language;
    if (const std::string& problem = launch.interpreters.of(language).problem; !problem.empty()) {
      throw std::runtime_error(policy::key_of(language) + " is not available: " + problem +
                               ". Nothing ran.");
    }
  }
  return placement;
}

std::shared_ptr<runner::Session> start_session(const Tenant& tenant,
                                               const policy::Placement& placement,
                                               const std::string& name, const Permissions& client) {
  const Launch& launch = tenant.launch();
  const auto setup = tenant.setup_for(client);
  const policy::Policy& policy = *setup->policy;
  auto journal = make_journal(launch, policy, name, placement);
  if (placement.launcher.empty()) return runner::make_local_session(setup, std::move(journal));
  runner::make_state_directory(launch.context);
  try {
    return make_placed_session({Launcher(placement, launch, policy),
                                make_assignment(launch, policy, client), launch.settings.output},
                               std::move(journal));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(std::string(error.what()) + " Nothing ran.");
  }
}

}  // namespace sandcell::server
