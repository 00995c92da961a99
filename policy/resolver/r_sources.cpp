#include <algorithm>
#include <array>

#include "policy/resolver/sources.hpp"
#include "policy/resolver/text.hpp"

namespace sandcell::policy {
namespace {

namespace fs = std::filesystem;

// R has no variable of its own for this. These are renv's, pak's and those of CI images.
constexpr std::array repository_variables{"RENV_CONFIG_REPOS_OVERRIDE", "PKG_CRAN_MIRROR", "RSPM",
                                          "CRAN"};

std::string named_or(const Environment& variables, const char* name, const std::string& usual) {
  const std::string value = value_of(variables, name);
  return value.empty() ? usual : value;
}

Environment parse_renviron(const std::string& text) {
  Environment variables;
  for (const std::string& line : split_at(text, "\n")) {
    const std::size_t sign = line.find('=');
    if (sign == std::string::npos) continue;
    std::string value = trimmed(line.substr(sign + 1));
    std::erase_if(value, [](char c) { return c == '"' || c == '\''; });
    if (value.starts_with("${HOME}/")) value.replace(0, value.find('/'), "~");
    variables[trimmed(line.substr(0, sign))] = value;
  }
  return variables;
}

std::string site_profile(const Environment& variables, const UserFiles& files, const RSettings& r) {
  std::vector<fs::path> homes{value_of(variables, "R_HOME")};
  if (r.executable.find('/') != std::string::npos) {
    const fs::path named = files.locate(r.executable);
    const fs::path prefix = named.parent_path().parent_path();
    homes.insert(homes.begin(), {named / "lib/R", prefix / "lib/R", prefix});
  }
  homes.insert(homes.end(), {"/usr/local/lib/R", "/usr/lib/R", "/usr/lib64/R"});
  for (const fs::path& home : homes) {
    if (home.empty()) continue;
    const auto text = files.read(named_or(variables, "R_PROFILE", home / "etc/Rprofile.site"));
    if (text) return *text;
  }
  return "";
}

std::vector<std::string> repositories(const Environment& variables, const UserFiles& files,
                                      const RSettings& r) {
  for (const char* name : repository_variables) {
    auto urls = split_at(value_of(variables, name), "; ");  // Each perhaps as "name=URL".
    std::erase_if(urls, [](const std::string& url) { return urls_in(url).empty(); });
    for (std::string& url : urls) url.erase(0, url.rfind('=', url.find("://")) + 1);
    if (!urls.empty()) return urls;
  }
  const std::string own =
      files.read(named_or(variables, "R_PROFILE_USER", "~/.Rprofile")).value_or("");
  auto urls = repositories_in_profile(own);
  const auto mentions = [&](const char* text) { return own.find(text) != std::string::npos; };
  if (urls.empty() || (mentions("getOption(\"repos\")") && !mentions("CRAN"))) {
    const auto site = repositories_in_profile(site_profile(variables, files, r));
    urls.insert(urls.end(), site.begin(), site.end());
  }
  return urls;
}

// A package may count as installed only where the session's R will find it too.
bool is_shared_library(const std::string& path, const UserFiles& files) {
  return !files.is_tainted(path) && files.workers_can_read(path);
}

std::vector<fs::path> adopt_libraries(Environment& variables, const Environment& of_workers,
                                      const UserFiles& files) {
  std::vector<fs::path> libraries;
  for (const char* name : {"R_LIBS", "R_LIBS_USER", "R_LIBS_SITE"}) {
    std::vector<std::string> kept;
    for (const std::string& path : split_at(value_of(of_workers, name), ":")) {
      if (!is_shared_library(path, files)) continue;
      kept.push_back(files.locate(path));  // R expands the likes of %v, but only in a variable.
      if (std::error_code unreadable; fs::is_directory(kept.back(), unreadable)) {
        libraries.emplace_back(kept.back());
      }
    }
    variables.erase(name);
    if (!kept.empty()) variables[name] = joined(kept, ':');
  }
  if (of_workers.contains("R_LIBS_USER") || !is_shared_library("~/R", files)) {
    variables.try_emplace("R_LIBS_USER", "NULL");
  }
  return libraries;
}

}  // namespace

bool names_r_source(const std::string& variable) {
  return std::ranges::find(repository_variables, variable) != repository_variables.end();
}

RSources adopt_r_settings(LaunchContext& resolver, const UserFiles& files, const RSettings& r,
                          const Environment& of_workers) {
  Environment& variables = resolver.environment;
  const std::string renviron = named_or(variables, "R_ENVIRON_USER", "~/.Renviron");
  const Environment from_file = parse_renviron(files.read(renviron).value_or(""));
  Environment in_session =
      !r.vanilla && files.workers_can_read(renviron) ? from_file : Environment();
  in_session.insert(of_workers.begin(), of_workers.end());
  for (const auto& [name, value] : from_file) {
    const bool wanted = names_r_source(name) || name.starts_with("R_PROFILE") ||
                        name == "CURL_CA_BUNDLE" || name == "SSL_CERT_FILE";
    if (!wanted || files.mentions_tainted(value)) continue;
    variables.try_emplace(name, value.starts_with("~/") ? files.locate(value).string() : value);
  }

  RSources sources{repositories(variables, files, r),
                   adopt_libraries(variables, in_session, files)};
  std::erase_if(sources.repositories, [&](const auto& url) { return files.mentions_tainted(url); });
  variables["R_PROFILE_USER"] = variables["R_ENVIRON_USER"] = "/dev/null";
  if (files.is_tainted("~/.R")) variables.try_emplace("R_MAKEVARS_USER", "/dev/null");
  return sources;
}

}  // namespace sandcell::policy
