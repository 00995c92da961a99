#include "runner/packages/confinement.hpp"

#include "os/loop/log.hpp"
#include "policy/make_policy.hpp"
#include "policy/named_paths.hpp"
#include "runner/session/session_setup.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;
using policy::Access;

// Built in, so that what the user grants the resolver by name stays.
policy::FileRule rule(const fs::path& path, Access access) {
  return {
      path, access, {"the resolver's isolation from evaluated code", ""}, policy::Rank::built_in};
}

// Hiding these covers what no list of variables could: .pth files, includes, R's Makevars.
void hide_what_code_writes(const SessionSetup& setup, policy::FileRules& files) {
  if (!policy::holds_home(setup.context)) files.add(rule(setup.context.directory, Access::none));
  for (const policy::FileRule& theirs : setup.policy->files.list()) {
    if (theirs.access == Access::write) files.add(rule(theirs.path, Access::none));
  }
}

bool can_read(const policy::FileRules& files, const fs::path& path) {
  return files.decide(path).access != Access::none;
}

void isolate(const ScriptCall& call, const SessionSetup& setup, policy::FileRules& files) {
  const policy::FileRules granted = files;
  hide_what_code_writes(setup, files);
  for (const fs::path& path : call.data) {
    if (policy::resolve(path).links.empty() && can_read(granted, path) && !can_read(files, path)) {
      files.add(rule(path, Access::read));
    }
  }
  for (const fs::path& path : out_of_workers_sight(call, setup))
    files.add(rule(path, Access::none));
}

}  // namespace

policy::Policy confine(const ScriptCall& call, const policy::ResolverPlan& plan,
                       const SessionSetup& setup) {
  setup.cache.create();
  for (const fs::path& cache : plan.caches) fs::create_directories(cache);
  const auto shown = plan.sandbox.baseline == policy::Baseline::minimal
                         ? setup.interpreters.installations(setup.context)
                         : std::vector<fs::path>();
  policy::MadePolicy made = policy::make_policy(plan.sandbox, setup.context, shown);
  for (const std::string& warning : made.warnings) os::log_warning("resolver: " + warning);
  made.policy.working_directory = setup.cache.packages();
  if (made.policy.enforced) isolate(call, setup, made.policy.files);
  setup.cache.guard_from_resolver(made.policy);
  return std::move(made.policy);
}

}  // namespace sandcell::runner
