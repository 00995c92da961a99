#include <stdexcept>

#include "runner/packages/find_paths.hpp"
#include "runner/packages/script_call.hpp"
#include "runner/session/session_setup.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;

fs::path trusted_rscript(const SessionSetup& setup) {
  const Interpreter& r = setup.interpreters.of(policy::Language::r);
  if (r.executable.empty()) throw std::runtime_error("R is not available: " + r.problem);
  fs::path rscript = policy::resolve(r.executable).path.parent_path() / "Rscript";
  for (const fs::path& program : {r.executable, rscript}) {
    if (!policy::is_tainted(program, *setup.policy, setup.context)) continue;
    throw std::runtime_error("R packages cannot be prepared: evaluated code could have written " +
                             program.string() +
                             ", so the resolver will not run it. Ask the user to select an R that "
                             "lies outside the writable places");
  }
  return rscript;
}

// Asking R would take longer than the index is meant to save.
std::vector<fs::path> usual_libraries(const fs::path& rscript,
                                      const policy::LaunchContext& context) {
  const fs::path prefix = rscript.parent_path().parent_path();
  std::vector<fs::path> libraries;
  if (context.home) libraries = matches_in(*context.home, "R/*-library/*");
  for (const char* home : {"", "lib/R", "lib64/R", "local/lib/R", "share/R"}) {
    libraries.push_back(prefix / home / "library");
    libraries.push_back(prefix / home / "site-library");
  }
  return libraries;
}

}  // namespace

ScriptCall r_call(const policy::Requirements& wanted, const SessionSetup& setup,
                  const policy::ResolverPlan& plan) {
  const fs::path rscript = trusted_rscript(setup);
  ScriptCall call{"R packages", {rscript, "--vanilla"}, "resolve_r.R"};
  call.requirements = wanted.r;
  call.installed = usual_libraries(rscript, setup.context);
  for (const fs::path& library : plan.r_libraries) {
    call.options.insert(call.options.end(), {"--library", library});
    call.installed.push_back(library);
  }
  for (const std::string& repository : plan.r_repositories) {
    call.options.insert(call.options.end(), {"--repository", repository});
  }
  return call;
}

}  // namespace sandcell::runner
