#include "policy/resolver_policy.hpp"

#include <algorithm>

#include "catch.hpp"
#include "policy/make_policy.hpp"
#include "policy/resolver/sources.hpp"
#include "policy/scratch.hpp"

namespace sandcell::policy {
namespace {

namespace fs = std::filesystem;
using Texts = std::vector<std::string>;

struct Machine : test::Scratch {
  Policy workers() const { return make_policy(settings.sandbox, context).policy; }
  fs::path cache() const { return cache_directory(settings.cache, context); }
  ResolverPlan plan() const { return plan_resolver(settings, context, workers(), cache()); }

  Policy resolver() const {
    const ResolverPlan planned = plan();
    for (const fs::path& path : planned.caches) fs::create_directories(path);
    return make_policy(planned.sandbox, context).policy;
  }

  bool allows(const std::string& host) const {
    return std::ranges::any_of(plan().sandbox.proxy.allow,
                               [&](const HostRule& rule) { return rule.pattern.text() == host; });
  }

  Settings settings;
};

TEST_CASE_METHOD(Machine, "the resolver reads the host, writes the cache and reaches the sources") {
  const Policy policy = resolver();
  CHECK(policy.files.decide(home).access == Access::read);
  CHECK(policy.files.decide(home / ".cache/sandcell").access == Access::write);
  CHECK(policy.files.decide(home / ".cache/uv").access == Access::read);
  CHECK((policy.network == Network::proxied && policy.proxy.allow_local_binding));
  CHECK((allows("pypi.org") && !allows("example.org")));
  CHECK(!policy.proxy.allow_upstream_proxy);

  settings.cache.kind = CacheSettings::Kind::host;
  context.environment["https_proxy"] = "http://proxy.test:3128";
  CHECK(resolver().files.decide(home / ".cache/uv").access == Access::write);
  CHECK(resolver().proxy.allow_upstream_proxy);
}

TEST_CASE_METHOD(Machine, "an explicit setting of the resolver replaces its default") {
  settings.resolver.own_filesystem = settings.resolver.own_domains = true;
  settings.resolver.sandbox.network_source = "-c";
  CHECK(resolver().files.decide(cache()).access == Access::read);
  CHECK(resolver().proxy.allow.empty());
  CHECK(resolver().network == Network::restricted);
}

TEST_CASE_METHOD(Machine, "the user's own sources are used and allowed") {
  file(home / ".config/pip/pip.conf",
       "[global]\nindex-url = https://pip.test/simple\nextra-index-url =\n  http://[::1]:8/a\n");
  file(home / ".Rprofile", "options(repos = c(CRAN = 'https://cran.test'))");
  CHECK(resolver().environment.at("UV_DEFAULT_INDEX") == "https://pip.test/simple");
  CHECK(plan().r_repositories == Texts{"https://cran.test"});
  CHECK((allows("pip.test") && allows("::1") && allows("cran.test")));

  file(home / ".config/uv/uv.toml", "[[index]]\nurl = 'https://uv.test/'\ndefault = true\n");
  CHECK(!resolver().environment.contains("UV_DEFAULT_INDEX"));
  CHECK(allows("uv.test"));
}

TEST_CASE_METHOD(Machine, "nothing that the session can write steers the resolver") {
  settings.sandbox.read_write = {{outside}};
  fs::create_symlink(file("profile", "options(repos = 'https://planted.test')"),
                     home / ".Rprofile");
  context.environment = {
      {"PATH", project.string() + "/.venv/bin:.:/usr/bin"},
      {"CFLAGS", "-O2 -I" + outside.string()},
      {"PIP_CONFIG_FILE", file(outside / "pip.conf", "[global]\nindex-url=https://planted.test")},
      {"UV_CONFIG_FILE", file("uv.toml", "index-url = 'https://planted.test'").filename()}};
  const Environment variables = resolver().environment;
  CHECK(variables.at("PATH") == "/usr/bin");
  CHECK((!variables.contains("CFLAGS") && !variables.contains("UV_CONFIG_FILE")));
  CHECK(!allows("planted.test"));
}

TEST_CASE_METHOD(Machine, "a cache behind a link in the project is refused") {
  settings.cache = {CacheSettings::Kind::directory, "./cache/packages"};
  CHECK_NOTHROW(plan());
  fs::create_symlink(outside, project / "cache");
  CHECK_THROWS(plan());
}

TEST_CASE_METHOD(Machine, "under hide_secrets only the resolver gets an index's password") {
  settings.sandbox.hide_secrets = true;
  const std::string url = "https://me:fake-sesame@index.test/";
  const fs::path conf = file(home / ".pip/pip.conf", "[global]\nindex-url = " + url);
  context.environment.insert({{"UV_INDEX", url}, {"API_KEY", "fake"}});
  CHECK(!workers().environment.contains("UV_INDEX"));
  CHECK(workers().files.decide(conf).access == Access::none);
  CHECK(resolver().environment.at("UV_INDEX") == url);
  CHECK(resolver().environment.at("UV_DEFAULT_INDEX") == url);
  CHECK(!resolver().environment.contains("API_KEY"));
  CHECK(redact(url + " fake-sesame", plan().secrets) == "https://****@index.test/ ****");
}

TEST_CASE("an R profile gives its repositories and no other URL") {
  CHECK(repositories_in_profile(R"r(# options(repos = "https://old.test")
local({
  r <- getOption("repos")
  r["CRAN"] <- "https://a.test"
  browseURL("https://no.test")
})
options(repos = c(b = 'https://b.test',
                  c = "file:///c"), other = "https://no.test"))r") ==
        Texts{"https://a.test", "https://b.test", "file:///c"});
}

}  // namespace
}  // namespace sandcell::policy
