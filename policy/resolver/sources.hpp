#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "policy/launch_context.hpp"
#include "policy/resolver/user_files.hpp"
#include "policy/settings.hpp"

// Where the user's own pip, uv and R get packages. Their files are read as text and never run.
namespace sandcell::policy {

// Whether the variable's value names indexes or mirrors.
bool names_python_source(const std::string& variable);
bool names_r_source(const std::string& variable);

// Moves what the user's pip.conf says into the environment, so that pip need read no file.
void adopt_pip_settings(LaunchContext& resolver, const UserFiles& files);

// Points uv at the user's uv.toml or at none, and lets each of pip and uv use the other's index
// and certificates where it has none. Returns the URLs in that file. Throws std::runtime_error if
// the file names a tainted path.
std::vector<std::string> adopt_uv_settings(LaunchContext& resolver, const UserFiles& files);

struct RSources {
  std::vector<std::string> repositories;
  std::vector<std::filesystem::path> libraries;
};

// Also keeps R from reading any start-up file or tainted library in the resolver.
RSources adopt_r_settings(LaunchContext& resolver, const UserFiles& files, const RSettings& r,
                          const Environment& of_workers);

// The URLs that an R profile gives as repositories, where it spells them out.
std::vector<std::string> repositories_in_profile(std::string_view code);

}  // namespace sandcell::policy
