#include <unistd.h>

#include <stdexcept>

#include "policy/environment.hpp"
#include "runner/packages/find_paths.hpp"
#include "runner/packages/index.hpp"
#include "runner/packages/script_call.hpp"
#include "runner/session/session_setup.hpp"

namespace sandcell::runner {
namespace {

namespace fs = std::filesystem;
using policy::Language;

fs::path real_prefix_of(const fs::path& program) {
  return policy::resolve(program.parent_path().parent_path()).path;
}

bool is_in_venv(const fs::path& program) {
  return ::access((real_prefix_of(program) / "pyvenv.cfg").c_str(), F_OK) == 0;
}

bool is_trusted(const fs::path& program, const SessionSetup& setup) {
  return program.is_absolute() && ::access(program.c_str(), X_OK) == 0 &&
         !policy::is_tainted(program, *setup.policy, setup.context);
}

fs::path selected_python(const Interpreters& interpreters) {
  for (const Language language : {Language::python, Language::sql}) {
    const fs::path& executable = interpreters.of(language).executable;
    if (!executable.empty()) return executable;
  }
  throw std::runtime_error("Python is not available: " + interpreters.of(Language::python).problem);
}

// A link would let code choose what else the resolver is shown.
std::vector<fs::path> sites_of(const fs::path& python) {
  auto sites = matches_in(real_prefix_of(python), "lib*/py*/site-packages");
  std::erase_if(sites, [](const fs::path& site) { return !policy::resolve(site).links.empty(); });
  // Nor may a stray directory choose the version, where the interpreter's name gives it.
  const fs::path version = policy::resolve(python).path.filename();
  const auto is_stray = [&](const fs::path& site) {
    return site.parent_path().filename() != version;
  };
  if (version.native().starts_with("python3.")) std::erase_if(sites, is_stray);
  return sites;
}

// With `any_version`, the script finds one of the right version by itself.
fs::path base_python(const fs::path& selected, bool any_version, const SessionSetup& setup) {
  // Code may have chosen where the link leads, so it must at least lead to a Python.
  fs::path target = policy::resolve(selected).path;
  if (target.filename().native().starts_with("python") && is_trusted(target, setup)) return target;
  if (is_trusted(selected, setup)) return selected;
  const std::string search = policy::value_of(setup.context.environment, "PATH") + ":/usr/bin";
  for (const fs::path& directory : entries_of(search)) {
    if (any_version && is_trusted(directory / "python3", setup)) return directory / "python3";
  }
  throw std::runtime_error(
      "Python packages cannot be prepared: evaluated code could have written " + selected.string() +
      ", so the resolver will not run it. Ask the user to select a Python, or "
      "a venv made from one, that lies outside the writable places");
}

// Asking the interpreter would take as long as the index is meant to save.
std::vector<fs::path> usual_sites(const fs::path& python, const policy::LaunchContext& context) {
  std::vector<fs::path> prefixes{real_prefix_of(python), real_prefix_of(python) / "local"};
  if (context.home) prefixes.push_back(*context.home / ".local");
  if (const auto base = policy::value_of(context.environment, "PYTHONUSERBASE"); !base.empty()) {
    prefixes.emplace_back(base);
  }
  std::vector<fs::path> sites;
  for (const fs::path& prefix : prefixes) {
    for (const char* pattern : {"lib/python3*/site-packages", "lib/python3*/dist-packages",
                                "lib64/python3*/site-packages"}) {
      for (fs::path& site : matches_in(prefix, pattern)) sites.push_back(std::move(site));
    }
  }
  return sites;
}

void add_sources(ScriptCall& call, const policy::Environment& environment) {
  for (const auto& [name, value] : environment) {
    if (!name.starts_with("UV_") && !name.starts_with("PIP_")) continue;
    call.sources.insert(call.sources.end(), {name, value});
    if (name.ends_with("_CONFIG_FILE")) call.sources.push_back(stamp_of(value));
  }
}

void add_option(ScriptCall& call, const char* option, const std::string& value) {
  call.options.insert(call.options.end(), {option, value});
}

}  // namespace

ScriptCall python_call(const policy::Requirements& wanted, const SessionSetup& setup,
                       const policy::ResolverPlan& plan) {
  const fs::path selected = selected_python(setup.interpreters);
  const bool managed = !wanted.python_version.empty() || setup.interpreters.python_choice().kind ==
                                                             policy::PythonChoice::Kind::managed;
  const bool stands_apart = !managed && (is_in_venv(selected) || !is_trusted(selected, setup));
  const auto sites = stands_apart ? sites_of(selected) : std::vector<fs::path>();
  const fs::path base = base_python(selected, managed || !sites.empty(), setup);

  ScriptCall call{"Python packages", {base, "-I"}, "resolve_python.py"};
  call.requirements = wanted.python;
  if (managed) call.options.emplace_back("--managed");
  for (const auto& version : wanted.python_version) add_option(call, "--python-version", version);
  if (wanted.exclude_newer) add_option(call, "--exclude-newer", *wanted.exclude_newer);
  for (const auto& extension : wanted.duckdb) add_option(call, "--duckdb", extension);
  for (const fs::path& site : sites) add_option(call, "--site", site);

  call.data = sites;
  if (!sites.empty()) call.data.push_back(real_prefix_of(selected) / "pyvenv.cfg");
  if (!managed) call.installed = usual_sites(base, setup.context);
  call.installed.insert(call.installed.end(), call.data.begin(), call.data.end());
  add_sources(call, policy::make_environment(plan.sandbox, setup.context.environment).variables);
  return call;
}

}  // namespace sandcell::runner
