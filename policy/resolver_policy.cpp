#include "policy/resolver_policy.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "policy/resolver/environment.hpp"
#include "policy/resolver/sources.hpp"
#include "policy/resolver/text.hpp"

namespace sandcell::policy {
namespace {

namespace fs = std::filesystem;

constexpr std::array public_sources{
    // Python packages.
    "pypi.org", "files.pythonhosted.org",
    // The Pythons that uv installs.
    "releases.astral.sh", "github.com", "objects.githubusercontent.com",
    "release-assets.githubusercontent.com",
    // CRAN, and Posit's binaries of it.
    "cran.r-project.org", "cloud.r-project.org", "cran.rstudio.com", "packagemanager.posit.co",
    "packagemanager.rstudio.com", "p3m.dev", "rspm-sync.rstudio.com",
    // DuckDB's extensions.
    "extensions.duckdb.org"};

void check_cache(const fs::path& root) {
  if (resolve(root).links.empty()) return;
  throw std::runtime_error(
      "the package cache lies behind the link " + root.string() +
      ", which code or a clone could have made. Set `cache` to the directory itself");
}

SandboxSettings base_sandbox(const Settings& settings, const Policy& workers) {
  SandboxSettings sandbox = settings.resolver.sandbox;
  sandbox.enabled = workers.enforced;
  sandbox.hide_secrets = settings.resolver.hide_secrets.value_or(settings.sandbox.hide_secrets);
  sandbox.config_files = settings.sandbox.config_files;
  if (sandbox.network_source.empty()) {
    sandbox.network = Network::proxied;
    sandbox.proxy.allow_local_binding = true;
  }
  return sandbox;
}

bool names_http_proxy(const Environment& launch) {
  constexpr std::array names{"https_proxy", "HTTPS_PROXY", "http_proxy",
                             "HTTP_PROXY",  "all_proxy",   "ALL_PROXY"};
  return std::ranges::any_of(names, [&](const char* name) {
    const std::string value = value_of(launch, name);
    return !value.empty() && !value.starts_with("socks");
  });
}

void allow_sources(const std::vector<std::string>& sources, ProxySettings& proxy) {
  const Origin origin{"resolver.sandbox.network.proxy.domains", ""};
  for (const char* host : public_sources) proxy.allow.push_back({HostPattern(host), origin});
  for (const std::string& source : sources) {
    for (const UrlInText& url : urls_in(source)) {
      const auto host = Host::parse(url.host);
      if (host) proxy.allow.push_back({HostPattern(host->text()), origin});
    }
  }
}

// A very short one would star out half of the log. In a URL it is hidden all the same.
std::vector<std::string> secrets_in(const std::vector<std::string>& sources,
                                    const Environment& variables) {
  std::vector<std::string> secrets;
  for (const std::string& source : sources) {
    for (const UrlInText& url : urls_in(source)) {
      secrets.emplace_back(url.user.substr(url.user.find(':') + 1));
    }
  }
  for (const auto& [name, value] : variables) {
    if (name.starts_with("UV_INDEX_") && name.ends_with("_PASSWORD")) secrets.push_back(value);
  }
  std::erase_if(secrets, [](const std::string& secret) { return secret.size() < 4; });
  return secrets;
}

// uv links a venv's files to those in its cache, so code that can write a venv can write there.
bool could_write_a_venv(const Policy& workers) {
  return workers.enforced &&
         std::ranges::count(workers.files.list(), Access::write, &FileRule::access) > 0;
}

// Returns the directories that the resolver writes.
std::vector<fs::path> place_caches(const fs::path& cache, bool of_host, LaunchContext& resolver,
                                   const UserFiles& files) {
  Environment& variables = resolver.environment;
  std::vector<fs::path> caches{cache};
  const fs::path beside = cache_directory({}, resolver).parent_path();
  for (const auto& [name, tool] : {std::pair("UV_CACHE_DIR", "uv"), {"PIP_CACHE_DIR", "pip"}}) {
    const fs::path own = variables.contains(name) ? files.locate(variables[name]) : beside / tool;
    const bool shared = of_host && !files.is_tainted(own);
    variables[name] = shared ? caches.emplace_back(resolve(own).path) : cache / "downloads" / tool;
  }
  variables["UV_PYTHON_INSTALL_DIR"] = cache / "pythons";
  variables.try_emplace("HOME", cache);  // The user's own was tainted, or is not inherited.
  return caches;
}

}  // namespace

ResolverPlan plan_resolver(const Settings& settings, const LaunchContext& context,
                           const Policy& workers, const fs::path& cache) {
  const fs::path root = cache_directory(settings.cache, context);
  check_cache(root);
  const UserFiles files(workers, context);
  ResolverPlan plan{base_sandbox(settings, workers)};
  SandboxSettings& sandbox = plan.sandbox;
  LaunchContext resolver = context;
  resolver.environment = resolver_environment(sandbox, workers.proxy, context.environment, files);

  RSources r = adopt_r_settings(resolver, files, settings.r, workers.environment);
  adopt_pip_settings(resolver, files);
  std::vector<std::string> sources = adopt_uv_settings(resolver, files);
  sources.insert(sources.end(), r.repositories.begin(), r.repositories.end());
  for (const auto& [name, value] : resolver.environment) {
    if (names_python_source(name)) sources.push_back(value);
  }
  plan.r_repositories = std::move(r.repositories);
  plan.r_libraries = std::move(r.libraries);
  plan.secrets = secrets_in(sources, resolver.environment);
  if (!settings.resolver.own_domains) allow_sources(sources, sandbox.proxy);
  sandbox.proxy.allow_upstream_proxy =
      settings.resolver.allow_upstream_proxy.value_or(names_http_proxy(context.environment));

  const bool of_token = is_within(cache, root / "tokens");
  const bool of_host = !workers.enforced || settings.cache.kind == CacheSettings::Kind::host;
  plan.caches =
      place_caches(cache, of_host && !of_token && !could_write_a_venv(workers), resolver, files);
  for (const fs::path& path : plan.caches) {
    if (!settings.resolver.own_filesystem) sandbox.temporary_roots.push_back({path, {"cache", ""}});
  }
  // hide_secrets would hide it if it holds a password.
  if (const auto file = value_of(resolver.environment, "UV_CONFIG_FILE"); !file.empty()) {
    sandbox.read_only.push_back({file, {"uv's settings", ""}});
  }
  sandbox.environment = {false, {resolver.environment.begin(), resolver.environment.end()}};
  return plan;
}

}  // namespace sandcell::policy
